# frozen_string_literal: true

module Curium
  module Methods
    # An array as a file that NumPy reads.
    module Npy
      # Writes a .npy file under exactly that name. An existing file is replaced only once the new one is whole.
      # @param path [String, Pathname]
      # @raise [FileError] if it cannot be written
      # @raise [TypeError] for BFloat, which NumPy lacks
      # @return [self]
      def save(path)
        if File.extname(File.path(path)).b.match?(/\A\.(npz|safetensors)\z/i)
          raise ArgumentError, "save writes a .npy file, not #{Shown[path]}; use Curium.save(path, name: array)"
        end

        Call.open { |call| call.invoke(:curium_array_save, handle_id, File.path(path)) }
        self
      end
    end

    NArray.include(Npy)
  end
end
