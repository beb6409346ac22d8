# frozen_string_literal: true

module Curium
  class Native
    # The real type of a parameter or a result, as guard.hpp describes it.
    class Parameter
      BYTES = 4
      FLOAT_MAX = (2.0**128) - (2**104)
      KINDS = %i[signed unsigned float complex bit void other].to_h { [_1[0], _1] }.freeze

      # ffi has two objects for each integer type of 64 bits.
      ALIKE = { FFI::Type::LONG => FFI::Type::INT64, FFI::Type::ULONG => FFI::Type::UINT64 }.freeze

      # @return [Array<Parameter>] the list at an address
      def self.list_at(address)
        count = (0..).find { address.get_uint8(_1 * BYTES).zero? }
        Array.new(count) { new(*address.get_bytes(_1 * BYTES, BYTES).unpack("aC3")) }
      end

      def initialize(kind, bytes, pointer, const)
        @kind = KINDS.fetch(kind)
        @bytes = bytes
        @pointer = pointer == 1
        @const = const == 1
      end

      # @return [Symbol, nil] ffi's name for it, if it has one
      def ffi_name = @pointer ? :pointer : scalar_name

      # Whether C passes it as it does ffi's type of that name.
      def declared_by?(name)
        return @pointer if name == :string

        ffi_name && layout_of(name) == layout_of(ffi_name)
      end

      # Raises unless the value can be passed as it is, or if it is an array, by its address on the device.
      def check(value, device)
        return check_array(value, device) if value.is_a?(NArray)

        raise RangeError, "is #{ffi_name}, which cannot hold #{value}" unless @pointer || holds?(value)
      end

      private

      def layout_of(name) = FFI.find_type(name).then { ALIKE.fetch(_1, _1) }

      def scalar_name
        bits = 8 * @bytes
        { signed: :"int#{bits}", unsigned: :"uint#{bits}", float: { 32 => :float, 64 => :double }[bits], bit: :bool,
          void: :void, complex: (:"complex#{bits}" if @pointer) }[@kind]
      end

      def holds?(number)
        return !overflows?(number) if @kind == :float
        return true unless %i[signed unsigned].include?(@kind)
        raise TypeError, "takes an Integer, not #{Shown[number]}" unless number.is_a?(Integer)

        @kind == :signed ? number.bit_length < 8 * @bytes : number >= 0 && number.bit_length <= 8 * @bytes
      end

      def overflows?(number)
        number.is_a?(Numeric) && number.finite? && number.abs > (@bytes == 4 ? FLOAT_MAX : Float::MAX)
      end

      # Any type for a pointer to what is no number, and either sign for bytes.
      def takes?(type) = @bytes.zero? || (type.byte_size == @bytes && (type.kind == @kind || bytes?(type)))
      def bytes?(type) = @bytes == 1 && ([@kind, type.kind] - %i[signed unsigned]).empty?

      def check_array(array, device)
        raise TypeError, "takes a number, not an array" unless @pointer
        raise DeviceError, %(is on #{array.device}; move it with to("#{device}")) unless array.device == device
        raise ArgumentError, "is not contiguous; pass a copy of the view" unless array.contiguous?

        type = Handle.of(array).type
        raise TypeError, "points to #{scalar_name}, not #{type.name} elements; cast the array" unless takes?(type)

        @const ? array.evaluate : array.__send__(:check_writable)
      end
    end
  end
end
