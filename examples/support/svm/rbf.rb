# frozen_string_literal: true

require "curium"

module SVM
  # The kernel exp(-gamma * |x - z|**2). Nearly all of its work is one matrix product, and the rest fuses.
  class RBF
    # The most kernel values that are stored at once.
    SLAB = 2**25

    def initialize(gamma)
      @gamma = gamma
    end

    # @return [Curium::DFloat] a row for each of +points+, and a column for each of +centres+
    def between(points, centres)
      distances = (points**2).sum(axis: 1, keepdims: true) + (centres**2).sum(axis: 1) -
                  (points.dot(centres.transpose) * 2)
      Curium::NMath.exp(distances.clip(0, nil) * -@gamma)
    end

    # @return [Curium::DFloat] at each of +points+, the weighted sum of its kernel values with +centres+
    def sum(points, centres, weights)
      sums = Curium::DFloat.zeros(points.shape.first)
      height = [SLAB / weights.size, 1].max
      (0...sums.size).step(height) do |first|
        rows = first...[first + height, sums.size].min
        Curium.scope { sums[rows] = (between(points[rows, true], centres) * weights).sum(axis: 1) }
      end
      sums
    end
  end
end
