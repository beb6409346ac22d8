# frozen_string_literal: true

module Curium
  module Kernels
    # A maths function may differ from Ruby's in its last bits, and so <tt>Math.log(x, 10).floor</tt> by 1. In +map+, a
    # point fails, and is left to Ruby, where such a Float is that close to a step of a rounding or a comparison.
    module Margins
      MARGIN = Known.new(2.0**-48)
      INEXACT = %i[sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p cbrt
                   erf erfc hypot tgamma lgamma power].freeze
      ROUNDINGS = %i[floor ceil round].freeze

      private

      # @return [Variable] the operation's result, which now says whether it stems from such a function
      def marked(operation, result)
        result.inexact = true if exact? && result.kind == :float && INEXACT.include?(operation)
        result.inexact = nil if ROUNDINGS.include?(operation)
        result
      end

      def inexact?(value) = Known.new(!value.inexact.nil?)

      # @return [Variable] how far from Ruby's an inexact value may be
      def margin_of(*values)
        scale = ErrorScale.new(@builder)
        total = values.map { scale.of(_1) }.reduce { |sum, other| @builder.apply(:add, :DFloat, sum, other) }
        @builder.apply(:multiply, :DFloat, total, MARGIN)
      end

      # A local Array keeps no history, so a value that has lost many bits may not go into one.
      def check_storing(value)
        @flow.fail_if(ErrorScale.new(@builder).beyond_forgotten(value), RangeError, "it has lost bits") if value.inexact
      end

      def check_margin(*operands)
        return unless operands.any?(&:inexact)

        margin = margin_of(*operands)
        distance = @builder.apply(:abs, :DFloat, @builder.apply(:subtract, :DFloat, *operands))
        @flow.fail_if(@builder.apply(:less, :DFloat, distance, margin), RangeError, "it depends on the last bits")
      end
    end
  end
end
