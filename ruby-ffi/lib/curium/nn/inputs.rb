# frozen_string_literal: true

module Curium
  module NN
    # Checks the arguments of a function, and turns them into what the library takes. An error names both.
    module Inputs
      class << self
        # @return [NArray]
        def array(function, name, value)
          value.is_a?(NArray) ? value : raise(TypeError, "#{function}: #{name} must be an array, not #{Shown[value]}")
        end

        # @return [NArray, nil]
        def optional(function, name, value) = value.nil? || value.is_a?(NArray) ? value : array(function, name, value)

        # @return [NArray] an array, or Ruby's numbers as one on the other's device
        def listed(function, name, value, beside)
          return array(function, name, value) unless value in Array | Integer

          numbers = [value].flatten
          list = Curium.with_device(beside.device) { (numbers.all?(Integer) ? Int64 : DFloat).cast(value) }
          return list if list.size == numbers.size || numbers.any? { !_1.is_a?(Numeric) }

          raise NArray::ShapeError, "#{function}: the rows of #{name} differ in length; pad them first"
        end

        # @return [Integer]
        def integer(function, name, value)
          return value.bit_length < 64 ? value : Values.int64(value) if value.is_a?(Integer)

          raise TypeError, "#{function}: #{name} must be an Integer, not #{Shown[value]}"
        end

        # @return [Array<Integer>]
        def integers(function, name, values) = values.each { integer(function, name, _1) }

        # @return [Array<Integer>] one for each of +rank+ axes, or one for all
        def lengths(function, name, value, rank)
          return [integer(function, name, value)] unless value.is_a?(Array)
          return integers(function, name, value) if value.size == rank || value.size == 1

          raise ArgumentError, "#{function}: #{name} is #{value}, but needs one value or #{rank}"
        end

        # @return [Integer] its place among the choices, which are Symbols; a String will do too
        def choice(function, name, value, choices)
          choices.index(value.is_a?(String) ? value.to_sym : value) or
            raise ArgumentError, "#{function}: #{name} must be one of #{choices.inspect}, not #{Shown[value]}"
        end

        # @return [Integer] as C takes it. Python's 0 is false, but Ruby's would be true.
        def flag(function, name, value)
          return value ? 1 : 0 if value in true | false | nil

          raise TypeError, "#{function}: #{name} must be true or false, not #{Shown[value]}"
        end

        # @return [Numeric]
        def real(function, name, value) = value.instance_of?(Float) ? value : Arguments.number(function, name, value)
      end
    end
  end
end
