# frozen_string_literal: true

module Curium
  module Compiling
    # What a block computes from its Float arguments alone. Ruby works that out again for each call, so it has Ruby's
    # bits, and costs the device nothing.
    class Formula
      # Where a term has no method, its operand is its value.
      Term = Struct.new(:receiver, :method_name, :operands, :kind) do
        def eql?(other) = to_a.map { Compiling.comparable(_1) }.eql?(other.to_a.map { Compiling.comparable(_1) })
      end

      # @return [Array<Term>] those after the arguments
      attr_reader :terms

      # @return [Array<String, nil>] the line of each
      attr_reader :lines

      # @return [Array<Integer>] the terms that the device is given
      attr_reader :parameters

      def initialize(floats)
        @values = floats.dup
        @terms = []
        @lines = []
        @parameters = []
      end

      # @return [Class] Integer or Float
      def kind_of(term) = @values[term].class

      # These return the number of the new term.
      def constant(number) = add(Term.new(nil, nil, number, number.class), number)

      def apply(receiver, method_name, operands)
        value = @values[receiver].public_send(method_name, *@values.values_at(*operands))
        unless value in Integer | Float
          Compiling.refuse("#{method_name} with a #{value.class} as its result", "pass that as an argument")
        end
        add(Term.new(receiver, method_name, operands, value.class), value)
      end

      # @return [Array<Numeric>] the value of each term for these arguments
      def evaluate(floats)
        return floats if @terms.empty?

        @terms.each_with_object(floats.dup).with_index do |(term, values), index|
          next values << term.operands unless term.method_name

          values << values[term.receiver].public_send(term.method_name, *values.values_at(*term.operands))
          refuse_kind(values.last, index) unless values.last.instance_of?(term.kind)
        end
      end

      # @return [Integer, nil] the index of the first term that is not the other's
      def difference_from(other)
        return if @terms.eql?(other.terms) && @parameters == other.parameters

        @terms.each_index.find { !@terms[_1].eql?(other.terms[_1]) } || @terms.size
      end

      private

      def add(term, value)
        @terms << term
        @lines << SourceLines.here
        (@values << value).size - 1
      end

      def refuse_kind(value, index)
        Compiling.fail_at(@lines[index], "this gives #{value}, but was recorded with a #{@terms[index].kind}; " \
                                         "compute it before the call")
      end
    end
  end
end
