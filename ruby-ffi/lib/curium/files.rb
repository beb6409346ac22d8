# frozen_string_literal: true

require_relative "files/archive"

# Arrays in .npy, .npz and .safetensors files.
module Curium
  class << self
    # Reads a file onto the current device. Its contents tell its format, not its extension.
    # @param path [String, Pathname]
    # @param only [Array<String, Symbol>, String, Symbol, nil] the arrays to read, each of which must be there
    # @param except [Array<String, Symbol>, String, Symbol, nil] those to leave out
    # @raise [FileError] if it cannot be read, is damaged, or holds a type that Curium lacks
    # @return [NArray, Hash{String => NArray}] an array for .npy, and a Hash for .safetensors and .npz
    def load(path, only: nil, except: nil)
      path = File.path(path)
      if only || except || Call.open { _1.int32(:curium_file_format, path) } != ABI::FORMAT_NPY
        Archive.open(path) { _1.load(only, except) }
      else
        Call.open { _1.array(:curium_array_load, path, device.index) }
      end
    end

    # Lists the arrays of a .safetensors or .npz file, and reads none of them.
    # @return [Array<String>] in the file's order, with those that cannot be loaded
    def load_names(path) = Archive.open(File.path(path), &:names)

    # Reads the +__metadata__+ of a .safetensors file, and none of its arrays.
    # @return [Hash{String => String}]
    def load_metadata(path) = Archive.open(File.path(path), &:metadata)

    # Writes named arrays in the format of the path's extension, .safetensors or .npz. An existing file is replaced
    # only once the new one is whole.
    # @param arrays [Hash{String, Symbol => NArray}] which may also be given as keywords
    # @param metadata [Hash{String, Symbol => String}] for .safetensors
    # @param compress [Boolean] for .npz
    # @raise [FileError] if it cannot be written
    # @raise [TypeError] for DComplex in .safetensors, and for BFloat in .npz
    # @return [nil]
    def save(path, arrays = {}, metadata: {}, compress: false, **named)
      raise TypeError, "save takes a Hash of arrays; for one array, use array.save(path)" unless arrays.is_a?(Hash)
      unless metadata.is_a?(Hash) && !compress.is_a?(NArray)
        raise TypeError, "metadata: takes a Hash, and compress: true or false; put arrays of those names in braces"
      end

      Archive.save(File.path(path), [*arrays, *named], metadata, compress)
    end
  end
end
