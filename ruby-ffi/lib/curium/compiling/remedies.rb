# frozen_string_literal: true

module Curium
  module Compiling
    # What to write in place of code that needs the value of a {TracedNumber}.
    module Remedies
      BY_METHODS = {
        %i[to_f to_i to_int to_r to_c rationalize i] =>
          "use its operators (`* 1.0` gives a Float, `floor` an Integer), and NMath in place of Math, as in " \
          "`NMath.sqrt(x).extract`",
        %i[== != < <= > >= <=> zero? positive? negative? nan? finite? infinite? even? odd? clamp times hash] =>
          "select with Curium.where or DFloat.minimum, or return it and decide after the call",
        %i[to_s] => "return it, and print it after the call"
      }.freeze

      # @param method [String] of the gem's, which needed the value
      # @return [String]
      def self.inside(method)
        if %w[all? any? none? allclose].include?(method)
          "keep a mask, as `isclose` and `all?(keepdims: true)` give, and select with Curium.where"
        else
          "give it plain numbers (a histogram its `range:`), or use operators and Curium.where, or call it later"
        end
      end
    end
  end
end
