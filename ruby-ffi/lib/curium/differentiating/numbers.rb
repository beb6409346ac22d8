# frozen_string_literal: true

module Curium
  module Differentiating
    # Is to a {TapedNumber} what a trace is to a traced one. Here every value is known, so nothing is left for later.
    module Numbers
      class << self
        # @param id [Integer] a new handle, of a CURIUM_VALUE_TRACED
        def number_at(id) = TapedNumber.__send__(:new, self, array: Call.open { _1.owner_for(id) }.to_narray.keep)

        # @return [Numeric] a plain one, unless the array has a derivative
        def number_in(array) = array.extract

        def check(mask, error, message) = mask.any? ? raise(error, message) : nil

        def sums = nil
      end
    end
  end
end
