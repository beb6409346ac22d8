# frozen_string_literal: true

require "digest"
require "fileutils"
require "tempfile"

module Curium
  class Native
    # Built libraries, shared by one user's processes. Whatever goes wrong with it is only a miss.
    #
    # A library is named by its own digest, so a damaged one is noticed, and a changed one is loaded anew. A record,
    # named by the digest of the recipe, has that name, and the files that it was built from with their digests.
    class Cache
      MAX_FILES = 64
      OWN_FILE = /\A(\h{64}\.(so|inputs)|partial\d+-\d+-\w+)\z/

      def initialize(recipe)
        @key = Digest::SHA256.hexdigest(recipe.inspect)
        folder = Call.open { |call| Values.take_path(call.pointer(:curium_cache_folder, "native")) }
        @folder = folder unless folder.empty?
      end

      # @return [String, nil] the library's path
      def find
        return unless @folder && private_file?(record)

        name, *inputs = File.binread(record).split("\0")
        library = library_named(name)
        return unless private_file?(library)
        return if [library, name, *inputs].each_slice(2).any? { |path, known| digest(path) != known }

        FileUtils.touch([record, library]).last
      rescue SystemCallError
        nil
      end

      # @return [String, nil] the path of the library's copy in the cache
      def save(library, inputs)
        return unless @folder

        copy = library_named(digest(library))
        write(copy, File.binread(library))
        write(record, [digest(copy), *inputs.flat_map { [_1.b, digest(_1)] }].join("\0"))
        prune
        copy
      rescue SystemCallError
        nil
      end

      private

      def private_file?(path) = File.lstat(path).then { _1.file? && _1.owned? && _1.mode.nobits?(0o022) }
      def record = File.join(@folder, "#{@key}.inputs")
      def library_named(digest) = File.join(@folder, "#{digest}.so")
      def digest(path) = Digest::SHA256.file(path).hexdigest

      def prune
        files = Dir.children(@folder).select { _1.b.match?(OWN_FILE) }.map { File.join(@folder, _1) }
        FileUtils.rm_f(files.sort_by { File.mtime(_1) }[...-MAX_FILES])
      end

      def write(path, bytes)
        Tempfile.create("partial", @folder, binmode: true) do |file|
          file.write(bytes)
          file.close
          File.rename(file.path, path)
        end
      end
    end
  end
end
