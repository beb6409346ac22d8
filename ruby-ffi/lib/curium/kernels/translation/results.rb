# frozen_string_literal: true

module Curium
  module Kernels
    # Turns the value of the block into the elements that a point gives.
    module Results
      private

      # @return [Array<Symbol>] the types of the results
      def finish(value)
        results = case @mode
                  when :parallel then []
                  when :map then [as_element(value, @types.first), *finished_mark]
                  else values_in(value).map { as_element(_1, result_type(_1)) }
                  end
        @builder.emit(:return, nil, results)
        results.map(&:type)
      end

      # For code in which no point gets to the end.
      def types_of_no_results
        { parallel: [], kernel: [:DFloat] }.fetch(@mode) { [@types.first, *finished_mark.map(&:type)] }
      end

      # A point that fails or spends its budget gives zeros, so this result tells the others from it.
      def finished_mark = @is_budgeted ? [@builder.convert(Known.new(true), :Bit)] : []

      def values_in(value)
        return [value] unless cases_in(value).any? { sort_of(_1) == :array }

        values = each_case(value) { tuple(elements_of(_1) || mismatch(TypeError, "an Array is needed here")) }
        refuse("results of different or no length") if values.is_a?(Union) || values.parts.empty?
        values.parts
      end

      def cases_in(value) = value.is_a?(Union) ? value.cases.compact : [value]

      # Integers beside Floats are Floats, and true and false beside numbers are 1 and 0.
      def result_type(value)
        cases = cases_in(value)
        complexes = cases.select { _1 in Composite[:complex, *] }
        type = number_type_of(cases + complexes.flat_map(&:parts).flat_map { cases_in(_1) })
        return complexes.any? ? complex_type(type) : float_type(type) if type

        cases.any? { _1.kind == :boolean } ? :Bit : refuse("a result that is no number, and neither true nor false")
      end

      def number_type_of(values)
        samples = values.select { real?(_1) }.map { Variable.new(0, @flow.common_type(_1, _1)) }
        samples.reduce { |wide, other| Variable.new(0, Types.common(wide, other)) }&.type
      end

      def complex_type(part) = %i[SFloat HFloat BFloat].include?(float_type(part)) ? :SComplex : :DComplex

      # A Float that stems from no array has the type of the arguments, as does one of theirs that was widened.
      def float_type(type)
        given = @types.map { Types::PARTS.fetch(_1, _1) }.intersection(%i[HFloat BFloat SFloat DFloat])
        return type unless type == :Float || (type == :SFloat && !given.intersect?(%i[SFloat DFloat]) && given.one?)
        return given.first if given.one?

        given.empty? || given.include?(:DFloat) ? :DFloat : :SFloat
      end
    end
  end
end
