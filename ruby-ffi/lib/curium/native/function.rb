# frozen_string_literal: true

require_relative "parameter"

module Curium
  class Native
    # One function of a library, behind its guard.
    class Function
      ENTRY_BYTES = 16
      MESSAGE_BYTES = 1024

      # @param declarations [Hash] in the order that the library was built with
      def self.all_of(library, declarations, device)
        entries = library.find_variable("curium_native_entries")
        declarations.each_with_index.map do |(name, declaration), index|
          new(name, declaration, *entries.get_array_of_pointer(index * ENTRY_BYTES, 2), device)
        end
      end

      attr_reader :name

      def initialize(name, declaration, address, types, device)
        @name = name
        @device = device
        result, *@parameters = Parameter.list_at(types)
        check_declaration(declaration, result)
        returned, *taken = [declaration.last, :int, :pointer, *declaration.first].map { FFI.find_type(_1) }
        @function = FFI::Function.new(returned, taken, address, blocking: true)
      end

      def call(values)
        Compiling.refuse("a call of #{name}", "launch your kernel through a Program")
        check_values(values)
        message = FFI::MemoryPointer.new(MESSAGE_BYTES)
        arguments = values.map { _1.is_a?(NArray) ? _1.__send__(:borrowed_pointer) : _1 }
        result = @function.call(@device.index, message, *arguments)
        problem = message.get_string(0).force_encoding(Encoding::UTF_8).scrub
        raise problem.start_with?("it threw") ? Error : DeviceError, "#{name} failed: #{problem}" unless problem.empty?

        result
      end

      private

      def check_declaration(declaration, result)
        return if (declaration in [Array => types, Symbol => type]) && types.size == @parameters.size &&
                  [result, *@parameters].zip([type, *types]).all? { |real, declared| real.declared_by?(declared) }

        real = [@parameters.map(&:ffi_name), result.ffi_name]
        raise ArgumentError, "#{name} passes a struct or a reference; use a pointer" if real.flatten.include?(nil)

        raise ArgumentError, "#{name} is declared as #{declaration.inspect}, but in the file it is #{real}"
      end

      def check_values(values)
        count = @parameters.size
        raise ArgumentError, "#{name} takes #{count} arguments, not #{values.size}" unless values.size == count

        @parameters.zip(values).each.with_index(1) do |(parameter, value), number|
          parameter.check(value, @device)
        rescue TypeError, RangeError, ArgumentError, DeviceError => e
          raise e.class, "#{name}: argument #{number} #{e.message}", cause: nil
        end
      end
    end
  end
end
