# frozen_string_literal: true

require "curium"

# Lloyd's algorithm as plain array code. The points-by-centres-by-columns arrays in it are never stored.
class KMeans
  def initialize(points, count)
    @points = points
    @centres = points[0...count, true].dup
    @clusters = Curium::Int32.new(count).seq
    @labels = Curium::Int32.new(points.shape.first).fill(-1)
  end

  # Gives each point to its nearest centre, and moves the centres to the means of their points.
  # @return [Boolean] whether any point changed its cluster
  def step
    previous = @labels
    @labels = distances.argmin(axis: 1)
    counts = members.count_true(axis: 0)[true, :new]
    sums = (@points[true, :new, true] * members[true, true, :new]).sum(axis: 0)
    @centres = Curium.where(counts.eq(0), @centres, sums / counts)
    @labels.ne(previous).any?
  end

  # The sum of the squared distances from each point to its nearest centre.
  def inertia = distances.min(axis: 1).sum

  def sizes = members.count_true(axis: 0).to_a

  private

  def distances = ((@points[true, :new, true] - @centres[:new, true, true])**2).sum(axis: 2)

  def members = @labels[true, :new].eq(@clusters)
end
