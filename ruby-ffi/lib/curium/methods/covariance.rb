# frozen_string_literal: true

module Curium
  module Methods
    # The covariance of variables, each of which is a row of observations.
    module Covariance
      # The covariance of the rows.
      # @param others [NArray, nil] more rows
      # @param ddof [0, 1] what is taken from the number of observations, to divide by
      # @param fweights [NArray, Array, nil] how often each observation was made
      # @param aweights [NArray, Array, nil] how much each observation counts
      # @return [NArray, Numeric] a matrix, or the variance of a vector
      def cov(others = nil, ddof: 1, fweights: nil, aweights: nil)
        raise ArgumentError, "cov: ddof is #{ddof.inspect}, not 0 or 1" unless ddof in 0 | 1

        rows = others ? NArray.vstack([self, others]) : self
        weights = [fweights, aweights].map { _1 && as_companion(_1, NArray) }
        result = Functions.compute(:cov, rows, ddof, *weights)
        warn "cov: there are no degrees of freedom" if weights.none? && rows.shape.last <= ddof
        result.extract
      end
    end

    NArray.include(Covariance)
  end
end
