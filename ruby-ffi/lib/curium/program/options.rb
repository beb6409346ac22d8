# frozen_string_literal: true

module Curium
  class Program
    # A curium_program_options.
    class Options
      # In the order of their numbers.
      LANGUAGES = %i[cuda opencl].freeze
      SIZE = 64
      LISTS = 8 # where its three lists start

      def initialize(language: :cuda, options: [], defines: {}, include_folders: [])
        number = LANGUAGES.index(language) or
          raise ArgumentError, "there is no language #{language.inspect}; name :cuda or :opencl"
        raise TypeError, "defines are a Hash, not #{Shown[defines]}" unless defines.is_a?(Hash)

        folders = (include_folders.is_a?(Array) ? include_folders : [include_folders]).map { File.path(_1) }
        # What the struct points to must last as long as it does.
        @strings = [Array(options), defines.map { |name, value| definition(name, value) }, folders].map { copy(_1) }
        @lists = @strings.map { FFI::MemoryPointer.new(:pointer, _1.size + 1).put_array_of_pointer(0, _1) }
        @memory = FFI::MemoryPointer.new(SIZE).put_array_of_pointer(LISTS, @lists)
        @memory.put_array_of_int32(0, [number, language == :cuda ? Curium.device.index : ABI::CPU])
      end

      def to_ptr = @memory

      private

      def definition(name, value)
        raise ArgumentError, "cannot define #{name.to_s.inspect}: it is not an identifier" if name.to_s.include?("=")

        "#{name}=#{{ true => 1, false => 0 }.fetch(value, value)}"
      end

      def copy(strings)
        strings.map do |string|
          raise TypeError, "an option is a String, not #{Shown[string]}" unless string.is_a?(String)
          raise ArgumentError, "#{Shown[string]} contains a null byte" if string.include?("\0")

          FFI::MemoryPointer.from_string(string)
        end
      end
    end
    private_constant :Options
  end
end
