# frozen_string_literal: true

require "etc"
require "pathname"

module Curium
  class Native
    # The cache holds code that gets run, so nobody but the user and root may be able to change it. The C library
    # holds its cache of kernels to the same rules.
    module PrivateFolder
      class << self
        # Makes the folder, and any that are missing above it, for the user alone.
        #
        # @return [String, nil] its path without symbolic links, unless another user could write to it, or could
        #   replace it, a folder above it or a link on the way
        def make(folder)
          return unless way_to?(folder)

          real = File.realpath(folder)
          real if way_to?(real) && private?(real, "directory")
        rescue SystemCallError
          nil
        end

        def private?(path, type) = File.lstat(path).then { _1.ftype == type && _1.owned? && _1.mode.nobits?(0o022) }

        private

        # From the root down, so that nothing is made in a place that is refused.
        def way_to?(folder) = Pathname(folder).descend.all? { safe_on_the_way?(status_once_made(_1.to_s)) }

        def status_once_made(folder)
          Dir.mkdir(folder, 0o700)
          File.lstat(folder)
        rescue SystemCallError
          File.lstat(folder)
        end

        # In a sticky folder, such as /tmp, others can add names but not replace the user's.
        def safe_on_the_way?(status)
          return false unless status.owned? || status.uid.zero?
          return true if status.symlink? || status.sticky?

          status.mode.nobits?(0o002) && (status.mode.nobits?(0o020) || own_group?(status.gid))
        end

        # Many systems give each user a group of the same name with nobody else in it, and let it write to new folders.
        def own_group?(id)
          user = Etc.getpwuid(Process.euid)
          group = Etc.getgrgid(id)
          id == user.gid && group.name == user.name && group.mem.empty?
        rescue ArgumentError
          false
        end
      end
    end
  end
end
