# frozen_string_literal: true

require_relative "context"

module Curium
  module RawCalls
    # What C has been given pointers to, for one call or one field. It keeps all of that from being collected.
    class Borrowed
      REFUSALS = [TypeError, RangeError, ArgumentError, FrozenError, Curium::Error].freeze

      # @return [Array<NArray>]
      attr_reader :arrays

      # @return [Array<Proc>] each gives a String or an Array what C has written in its copy
      attr_reader :write_backs

      # @return [Array<FFI::Pointer>] the copies of Strings that stand for untyped memory
      attr_reader :buffers

      # @param library [Library, nil] where constants are looked up
      def initialize(library)
        @library = library
        @objects = []
        @arrays = []
        @write_backs = []
        @buffers = []
      end

      # @return the object
      def keep(object) = (@objects << object)[-1]

      # @return [FFI::Struct] the struct
      def struct(struct)
        struct.borrowed.each { adopt(_1) } if struct.is_a?(Fields)
        keep(struct)
      end

      # Whether a call has only to keep all this.
      def plain? = @arrays.empty? && @write_backs.empty? && @buffers.empty?

      # @param side [Symbol] +:host+, +:device+ or +:any+
      # @param writable [Boolean, nil] whether C may write, or nil if that is not known
      # @return [FFI::Pointer]
      def export(array, side, writable:)
        check_side(array, side)
        Context.check_device(array) if side == :device && !array.device.cpu?
        array.__send__(:check_writable) if writable
        check_written(array) if writable == false
        @arrays << array
        array.__send__(:borrowed_pointer)
      end

      def constant(name) = @library.constant(name) || raise(ArgumentError, "there is no constant #{name}")

      # To be called once C has returned.
      def write_back = @write_backs.each(&:call)

      # Puts the place of a value before the message of its refusal.
      def naming(place)
        yield
      rescue *REFUSALS => e
        raise e.exception("#{place}: #{e.message}"), cause: nil
      end

      private

      def adopt(other)
        @arrays.concat(other.arrays)
        @write_backs.concat(other.write_backs)
        @buffers.concat(other.buffers)
      end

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
