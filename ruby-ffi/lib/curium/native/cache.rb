# frozen_string_literal: true

require "digest"
require "fileutils"
require "tempfile"

module Curium
  class Native
    # Built libraries, shared by one user's processes. Whatever goes wrong with it is only a miss.
    #
    # A library is named by its own digest, so a damaged one is noticed, and a changed one is loaded anew. A record,
    # named by the digest of the recipe, lists it and the files that it was built from, with their digests.
    class Cache
      MAX_FILES = 64

      # It lies beside the C library's cache of kernels, under the first of these that is set.
      ROOTS = {
        "CURIUM_CACHE_DIR" => "native", "XDG_CACHE_HOME" => "curium/native", "HOME" => ".cache/curium/native"
      }.freeze

      def initialize(recipe)
        @key = Digest::SHA256.hexdigest(recipe.inspect)
      end

      # @return [String, nil] the library's path
      def find
        return unless usable?

        files = File.binread(record).split("\0").each_slice(2).to_h
        return if files.empty? || files.any? { |path, digest| Digest::SHA256.file(path).hexdigest != digest }

        FileUtils.touch([record, files.keys.first]).last
      rescue SystemCallError
        nil
      end

      # @return [String, nil] the path of the library's copy in the cache
      def save(library, inputs)
        return unless usable?

        copy = File.join(folder, "#{Digest::SHA256.file(library).hexdigest}.so")
        write(copy, File.binread(library))
        write(record, [copy, *inputs].flat_map { [_1.b, Digest::SHA256.file(_1).hexdigest] }.join("\0"))
        prune
        copy
      rescue SystemCallError
        nil
      end

      private

      def record = File.join(folder, "#{@key}.inputs")

      def folder
        name, rest = ROOTS.find { |variable, _| !ENV.fetch(variable, "").empty? }
        File.expand_path(rest, ENV.fetch(name)) if name
      end

      def prune
        files = Dir.children(folder).map { File.join(folder, _1) }
        FileUtils.rm_f(files.sort_by { File.mtime(_1) }[...-MAX_FILES])
      end

      # The entries are code that gets run, so a folder that others can write to is not used.
      def usable?
        return false unless folder

        FileUtils.mkdir_p(folder, mode: 0o700)
        File.stat(folder).then { _1.owned? && _1.mode.nobits?(0o022) }
      end

      def write(path, bytes)
        Tempfile.create("partial", folder, binmode: true) do |file|
          file.write(bytes)
          file.close
          File.rename(file.path, path)
        end
      end
    end
  end
end
