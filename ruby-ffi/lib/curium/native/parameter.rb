# frozen_string_literal: true

module Curium
  class Native
    # The real type of a parameter or a result, as guard.hpp describes it.
    class Parameter
      BYTES = 4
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
      def ffi_name
        return :pointer if @pointer

        { signed: :"int#{8 * @bytes}", unsigned: :"uint#{8 * @bytes}", float: { 4 => :float, 8 => :double }[@bytes],
          bit: :bool, void: :void }[@kind]
      end

      # Whether C passes it as it does ffi's type of that name.
      def declared_by?(name)
        return @pointer if name == :string

        ffi_name && layout_of(name) == layout_of(ffi_name)
      end

      # Raises unless the value can be passed as it is, or if it is an array, by its address on the device.
      def check(value, device)
        return check_array(value, device) if value.is_a?(NArray)
        return if @pointer || !%i[signed unsigned].include?(@kind)
        raise TypeError, "takes an Integer, not #{value.inspect[0, 80]}" unless value.is_a?(Integer)

        fits = @kind == :signed ? value.bit_length < 8 * @bytes : value >= 0 && value.bit_length <= 8 * @bytes
        raise RangeError, "is #{ffi_name}, which cannot hold #{value}" unless fits
      end

      private

      def layout_of(name) = FFI.find_type(name).then { ALIKE.fetch(_1, _1) }

      def check_array(array, device)
        raise TypeError, "takes a number, not an array" unless @pointer
        raise DeviceError, %(is on #{array.device}; move it with to("#{device}")) unless array.device == device
        raise ArgumentError, "is not contiguous; pass a copy of the view" unless array.contiguous?

        wanted = ElementType::ALL.find { _1.kind == @kind && _1.byte_size == @bytes }&.array_class || NArray
        raise TypeError, "points to #{wanted} elements, not #{array.class}; cast the array" unless array.is_a?(wanted)

        array.__send__(:check_writable) unless @const
      end
    end
  end
end
