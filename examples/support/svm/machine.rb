# frozen_string_literal: true

require "curium"
require_relative "smo"

module SVM
  class Error < StandardError; end

  # Tells two classes apart by the sign of a weighted sum of kernel values. It solves the dual problem by
  # decomposition: each round optimises the weights of a working set, and then corrects every point's slope at once,
  # which is where the arithmetic is. So it never holds more than a few rows of the kernel matrix.
  class Machine
    MAX_ROUNDS = 100_000

    # The share of the gap that a round tries to leave. More would be undone by the points outside the working set.
    ROUND_SHARE = 0.1

    # @return [Curium::DFloat] for each point; one of the first class has 0 to +cost+, and the others -+cost+ to 0
    attr_reader :weights

    # @param is_first [Curium::Bit] for each point, whether it is of the first class
    def initialize(points, is_first, kernel, cost)
      @points = points
      @kernel = kernel
      @cost = cost
      @solver = SMO.for_device
      @ceilings = (Curium::DFloat.cast(is_first) * cost).evaluate
      @slopes = ((Curium::DFloat.cast(is_first) * 2) - 1).evaluate
      @weights = Curium::DFloat.zeros(is_first.size).evaluate
    end

    # @yield [round, gap] the gap is by how much the weights miss the conditions for an optimum
    # @return [self]
    def train(tolerance)
      (0..MAX_ROUNDS).each do |round|
        highest = rising.max
        lowest = falling.min
        @bias = (highest + lowest) / 2
        yield round, highest - lowest if block_given?
        return self if highest - lowest < tolerance

        optimise(working_set, fits_one_round? ? tolerance : [tolerance, ROUND_SHARE * (highest - lowest)].max)
      end
      raise Error, "no optimum after #{MAX_ROUNDS} rounds; scale the features, lower the cost or raise the tolerance"
    end

    # @return [Curium::DFloat] above 0 for the first class
    def decide(points) = weighted_sum(points, @points, weights) + @bias

    private

    # The slopes of the weights that have room to move that way.
    def rising = Curium.where(weights < @ceilings, @slopes, -Float::INFINITY)
    def falling = Curium.where(weights > @ceilings - @cost, @slopes, Float::INFINITY)

    def fits_one_round? = weights.size <= @solver::MAX_POINTS

    # The points that miss the conditions by most, with those of the last round, so that rounds do not undo each other.
    def working_set
      return true if fits_one_round?

      earlier = @worst
      @worst = Curium::NArray.concatenate([-rising, falling].map { _1.argsort[0...(@solver::MAX_POINTS / 4)] })
      Curium::NArray.concatenate([@worst, earlier].compact).unique
    end

    def optimise(chosen, tolerance)
      points = @points[chosen, true].dup
      before = weights[chosen].dup
      problem = SMO::Problem.new(@kernel.between(points, points), before, @slopes[chosen], @ceilings[chosen], @cost)
      after = @solver.solve(problem, tolerance)
      weights[chosen] = after
      @slopes = (@slopes - weighted_sum(@points, points, after - before)).evaluate
    end

    def weighted_sum(points, centres, weights)
      used = weights.ne(0).where
      return Curium::DFloat.zeros(points.shape.first) if used.empty?

      @kernel.sum(points, centres[used, true].dup, weights[used].dup)
    end
  end
end
