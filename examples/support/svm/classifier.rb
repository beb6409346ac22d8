# frozen_string_literal: true

require "curium"
require_relative "machine"
require_relative "rbf"

# Support vector classification, as libsvm's C-SVC with the RBF kernel.
module SVM
  # Trains a machine for each pair of classes, and lets them vote.
  class Classifier
    # @return [Array<Integer>] in the order in which they first occur, which settles a tied vote
    attr_reader :classes

    # @param points [Curium::DFloat] a row for each
    # @param labels [Array<Integer>]
    # @yield [progress] a Hash of +:pair+, +:pairs+, +:round+ and +:gap+
    def initialize(points, labels, cost:, gamma:, tolerance: 0.001, &progress)
      @classes = labels.uniq
      raise Error, "every row has the label #{labels.first}; training needs two classes" if classes.one?

      @mean = points.mean(axis: 0).evaluate
      @points = centred(points)
      @labels = Curium::Int64.cast(labels)
      @is_support = Curium::Bit.zeros(labels.size)
      pairs = classes.each_index.to_a.combination(2)
      @machines = pairs.with_index(1).to_h do |pair, number|
        report = ->(round, gap) { progress&.call({ pair: number, pairs: pairs.size, round:, gap: }) }
        [pair, train(pair, RBF.new(gamma), cost, tolerance, &report)]
      end
    end

    # How many points have a weight in any machine.
    def support_count = @is_support.count_true

    # @return [Curium::Int64] a label for each row
    def predict(points)
      points = centred(points)
      votes = Curium::Int32.zeros(classes.size, points.shape.first)
      @machines.each do |(first, second), machine|
        is_first = (machine.decide(points) > 0).evaluate
        votes[first, true] += is_first
        votes[second, true] += ~is_first
      end
      Curium::Int64.cast(classes)[votes.argmax(axis: 0)]
    end

    private

    # Distances are found from products, which lose their digits far from the origin.
    def centred(points)
      (points - @mean).evaluate.tap do |moved|
        raise Error, "the features are too large to square; scale them" unless (4 * (moved**2).sum).finite?
      end
    end

    def train(pair, kernel, cost, tolerance, &report)
      first, second = classes.values_at(*pair)
      rows = (@labels.eq(first) | @labels.eq(second)).where
      machine = Machine.new(@points[rows, true].dup, @labels[rows].eq(first), kernel, cost).train(tolerance, &report)
      @is_support[rows] |= machine.weights.ne(0)
      machine
    end
  end
end
