# frozen_string_literal: true

module Curium
  module Methods
    # The covariance of variables, each of which is a row of observations.
    module Covariance
      # @param others [NArray, nil] more rows
      # @param ddof [0, 1] what is taken from the number of observations, to divide by
      # @param fweights [NArray, Array, nil] how often each observation was made
      # @param aweights [NArray, Array, nil] how much each observation counts
      # @return [NArray, Numeric] a matrix, or the variance of a vector
      def cov(others = nil, ddof: 1, fweights: nil, aweights: nil)
        raise ArgumentError, "cov: ddof is #{ddof.inspect}, not 0 or 1" unless ddof in 0 | 1

        rows = variable_rows(others)
        frequencies = fweights && checked_weights(:fweights, fweights, rows)
        importances = aweights && checked_weights(:aweights, aweights, rows)
        type = [rows, frequencies, importances].compact.map(&:class).reduce(:upcast)
        rows = rows.cast_to(covariance_type(type))
        result = weighted_covariance(rows, *[frequencies, importances].map { _1&.cast_to(DFloat) }, ddof)
        result.is_a?(NArray) && type <= Inexact ? result.cast_to(type) : result
      end

      private

      def variable_rows(others)
        rows = others ? NArray.vstack([self, others]) : unmarked_self
        rows.ndim.between?(1, 2) ? rows : raise(NArray::ShapeError, "cov: shape #{rows.shape} is no vector or matrix")
      end

      def checked_weights(name, list, rows)
        values = as_companion(list, NArray)
        count = rows.shape.last
        raise ArgumentError, "cov: #{name} has shape #{values.shape}, not [#{count}]" unless values.shape == [count]
        raise ArgumentError, "cov: #{name} has a negative element" if (values < 0).any?
        raise ArgumentError, "cov: fweights has a fraction" if name == :fweights && values != values.floor

        values
      end

      # Integers and 16-bit floats would overflow on the sums of products.
      def covariance_type(type)
        return DFloat unless type <= Inexact

        type <= HFloat || type <= BFloat ? SFloat : type
      end

      def weighted_covariance(rows, frequencies, importances, ddof)
        both = [frequencies, importances].compact.reduce(:*)
        return scaled_comoments(rows - rows.mean(axis: -1, keepdims: true), nil, rows.shape.last - ddof) unless both

        total = both.sum
        weights = both.cast_to(rows.class)
        centred = rows - ((rows * weights).sum(axis: -1, keepdims: true) / total)
        scaled_comoments(centred, weights, total - (importances ? ddof * both.mulsum(importances) / total : ddof))
      end

      def scaled_comoments(centred, weights, freedom)
        warn "cov: there are no degrees of freedom" if freedom <= 0
        centred.dot((weights ? centred * weights : centred).conj.transpose) / [freedom.to_f, 0.0].max
      end
    end

    NArray.include(Covariance)
  end
end
