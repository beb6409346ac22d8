# frozen_string_literal: true

require_relative "context"

module Curium
  module RawCalls
    # What C has been given pointers to, for one call or one field. It keeps all of that from being collected.
    class Loans
      REFUSALS = [TypeError, RangeError, ArgumentError, FrozenError, Curium::Error].freeze

      # @return [Array<NArray>]
      attr_reader :arrays

      # @param library [Library, nil] where constants are looked up
      def initialize(library)
        @library = library
        @objects = []
        @arrays = []
        @on_return = nil
      end

      # @return the object
      def keep(object) = (@objects << object)[-1]

      # @return [FFI::Struct] the struct
      def struct(struct)
        @arrays.concat(struct.arrays) if struct.is_a?(Fields)
        keep(struct)
      end

      # @param side [Symbol] +:host+, +:device+ or +:any+
      # @param writable [Boolean, nil] whether C may write, or nil if that is not known
      # @return [FFI::Pointer]
      def export(array, side, writable:)
        check_side(array, side)
        Context.check_device(array) if side == :device && !array.device.cpu?
        array.__send__(:check_writable) if writable
        check_written(array) if writable == false
        @arrays << array
        array.data_pointer
      end

      def constant(name) = @library.constant(name) || raise(ArgumentError, "there is no constant #{name}")

      def on_return(&block) = (@on_return ||= []) << block

      # To be called once C has returned.
      def settle = @on_return&.each(&:call)

      # Puts the place of a value before the message of its refusal.
      def naming(place)
        yield
      rescue *REFUSALS => e
        raise e.exception("#{place}: #{e.message}"), cause: nil
      end

      private

      def check_side(array, side)
        return if side == :any || (side == :host) == array.device.cpu? || array.pinned?

        memory, device = side == :host ? ["the host's", "cpu"] : ["a GPU's", "cuda"]
        raise DeviceError, "expected #{memory} memory, not an array on #{array.device}; use to(#{device.inspect})"
      end

      def check_written(array)
        return if array.empty? || Handle.of(array).flag?(ABI::ARRAY_ALLOCATED)

        raise UnallocatedError, "cannot read an array that was never written, or was freed"
      end
    end
  end
end
