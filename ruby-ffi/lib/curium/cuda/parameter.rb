# frozen_string_literal: true

module Curium
  module RawCalls
    # One of a function's parameters. tools/bindings/overrides.txt describes the roles.
    class Parameter
      attr_reader :name, :type

      # @return [Symbol]
      attr_reader :role

      # @return [String, nil] for an output of several elements, a number, a parameter or a function that says how many
      attr_reader :length

      # @return [String, nil] the parameter that gives the type of a <tt>void*</tt>
      attr_reader :typed_by

      # @return [String] for a message: the function and the parameter
      attr_reader :place

      def initialize(cell, function)
        @name, spelling, role, @typed_by = cell.split(":")
        @type = function.library.type(spelling)
        role, @length = (role || "host").split(/[\[\]]/)
        @role = role.to_sym
        @pointer = type.native == FFI::Type::POINTER
        @handle = type.respond_to?(:identity)
        @range = type.range if type.is_a?(Types::Integral)
        @place = "#{function.name}: #{self}"
      end

      # Whether it may be left out, to be returned.
      def output? = role == :out || (role == :result && !(type.element || typed_by).nil?)

      # Whether the handle's pointer mode says where its memory is.
      def scalar? = %i[scalar result].include?(role)

      def pointer? = @pointer
      def handle? = @handle
      def stream? = type.is_a?(Types::Handle) && type.stream?
      def carries? = type.is_a?(Types::Handle) && type.carries?

      # @return [Integer, nil] the address of a GPU array; nil for anything else, or for one that would be refused
      def address_of(value)
        type.to_c(value, Borrowed.new(nil), side: :device).to_i if value.is_a?(NArray)
      rescue *Borrowed::REFUSALS
        nil
      end

      # Whether a value needs no conversion.
      def plain?(value)
        @range ? value.is_a?(Integer) && @range.cover?(value) : @pointer && role != :boxed && value.is_a?(FFI::Pointer)
      end

      # @param side [Symbol] +:host+, +:device+ or +:any+
      # @param element [Types::Type, nil] what a pointer points to
      def pointer_for(value, borrowed, side, element)
        raise TypeError, "an array's memory is released by its own free" if role == :freed && value.is_a?(NArray)
        return type.to_c(value, borrowed, side:, element:) unless stands_for_element?(value, side)

        check_boxable(side)
        type.box(value, borrowed, element)
      end

      # @return [String] as C would declare it
      def to_s = "#{type.name.sub(/\A(\w+) const/, 'const \1')} #{name}"

      private

      # Where a device pointer is wanted, an Integer is an address. A handle points to memory of no known size.
      def stands_for_element?(value, side)
        case value
        when FFI::Pointer then role == :boxed && !value.size_limit?
        when Integer then scalar? || (side == :host && !name.match?(/user_?data|payload/i))
        else value.is_a?(Numeric)
        end
      end

      def check_boxable(side)
        raise TypeError, "expected memory for the result, not a number; or leave it out" if output?
        raise TypeError, "expected an array on the GPU or a device pointer, not a number" if side == :device
        return if type.const? || scalar? || role == :boxed

        raise TypeError, "C may write here, so a number will not do; pass an Array of it, or an FFI::Pointer"
      end
    end
  end
end
