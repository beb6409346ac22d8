# frozen_string_literal: true

require "curium"

# PageRank by the power method. A surfer follows a link by its weight, or else jumps to any node, as one must from a
# node with no links.
class PageRank
  # @param links [Curium::Sparse] with an entry at [to, from] for each link
  def initialize(links, damping: 0.85)
    @count = links.shape.first
    outgoing = links.sum(axis: 0)
    @dead_ends = outgoing.eq(0).evaluate
    @moves = links * Curium.where(@dead_ends, 0, damping / outgoing)
    @damping = damping
  end

  # @param tolerance [Float] of the sum of the changes in one step
  # @return [Curium::NArray] a share for each node
  def ranks(tolerance: 1e-10)
    ranks = @moves.dtype.new(@count).fill(1.0 / @count)
    loop do
      stranded = Curium.where(@dead_ends, ranks, 0).sum(keepdims: true)
      previous = ranks
      ranks = (@moves.dot(ranks) + (((stranded * @damping) + (1 - @damping)) / @count)).evaluate
      return ranks unless (ranks - previous).abs.sum > tolerance
    end
  end
end
