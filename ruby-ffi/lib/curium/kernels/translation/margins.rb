# frozen_string_literal: true

module Curium
  module Kernels
    # A maths function may differ from Ruby's in its last bits, and so <tt>Math.log(x, 10).floor</tt> by 1. In +map+, a
    # point fails, and is left to Ruby, where such a Float is that close to a step of a rounding or a comparison.
    module Margins
      MARGIN = Known.new(2.0**-46)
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

      def check_margin(left, right)
        return unless (left.inexact || right.inexact) && [left, right].none? { _1 in Known[0 | 0.0, _] }

        apply = ->(operation, *operands) { @builder.apply(operation, :DFloat, *operands) }
        distance = apply[:abs, apply[:subtract, left, right]]
        is_close = apply[:less, distance, apply[:multiply, apply[:abs, right], MARGIN]]
        @flow.fail_if(is_close, RangeError, "it depends on the last bits")
      end
    end
  end
end
