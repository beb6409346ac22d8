# frozen_string_literal: true

require "curium"

module SVM
  # Sequential minimal optimisation of a working set. Each step moves weight to the point with the steepest slope, from
  # the one where that gains most (Fan, Chen and Lin, 2005), until no weight that can rise has a slope +tolerance+ above
  # one that can fall. A weight lies between its ceiling less the cost, and its ceiling.
  #
  # The steps are too small for array code, and each needs the last. So a GPU takes them all in one thread block, and
  # the CPU, on a smaller set, in plain Ruby.
  module SMO
    STEPS_PER_POINT = 20
    LEAST_CURVATURE = 1e-12 # between two points that coincide

    # Each is a DFloat but the cost, and +kernel+ has the kernel's values between the points.
    Problem = Struct.new(:kernel, :weights, :slopes, :ceilings, :cost)

    def self.for_device = Curium.device.cpu? ? InRuby : InOneBlock

    # Runs smo.cu.
    module InOneBlock
      MAX_POINTS = 1024
      WARP = 32

      # @return [Curium::DFloat] the new weights
      def self.solve(problem, tolerance)
        kernel, weights, slopes, ceilings, cost = *problem
        block = weights.size.fdiv(WARP).ceil * WARP
        weights.dup.tap { program.smo(kernel, _1, slopes, ceilings, cost, _1.size, tolerance, grid: 1, block:) }
      end

      def self.program
        defines = { MAX_POINTS:, STEPS_PER_POINT:, LEAST_CURVATURE: }
        (@programs ||= {})[Curium.device] ||= Curium::Program.load(File.join(__dir__, "smo.cu"), defines:)
      end
    end

    # The same steps, on Ruby's Arrays.
    class InRuby
      MAX_POINTS = 96

      def self.solve(problem, tolerance) = new(problem).solve(tolerance)

      def initialize(problem)
        @kernel, @weights, @slopes, @ceilings = problem.first(4).map(&:to_a)
        @floors = @ceilings.map { _1 - problem.cost }
        @points = @weights.each_index.to_a
      end

      def solve(tolerance)
        (STEPS_PER_POINT * @points.size).times { break unless step(tolerance) }
        Curium::DFloat.cast(@weights)
      end

      private

      def step(tolerance)
        to = @points.max_by { @weights[_1] < @ceilings[_1] ? @slopes[_1] : -Float::MAX }
        steepest = @slopes[to]
        givers = @points.select { @slopes[_1] < steepest && @weights[_1] > @floors[_1] }
        return false if givers.none? { steepest - @slopes[_1] >= tolerance }

        from = givers.max_by { (steepest - @slopes[_1]) * best_amount(_1, to) }
        move([best_amount(from, to), @ceilings[to] - @weights[to], @weights[from] - @floors[from]].min, from, to)
      end

      def best_amount(from, to) = (@slopes[to] - @slopes[from]) / [2 - (2 * @kernel[to][from]), LEAST_CURVATURE].max

      def move(amount, from, to)
        shift(to, amount, @ceilings[to])
        shift(from, -amount, @floors[from])
        with_to, with_from = @kernel.values_at(to, from)
        @points.each { @slopes[_1] -= (with_to[_1] - with_from[_1]) * amount }
      end

      # A weight that reaches its bound must equal it, which the sum might not.
      def shift(point, amount, bound)
        @weights[point] = amount == bound - @weights[point] ? bound : @weights[point] + amount
      end
    end
  end
end
