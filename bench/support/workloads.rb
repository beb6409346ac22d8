# frozen_string_literal: true

require "curium"

# The yardstick, as a user would write it. peers/workloads.py has the same workloads on the same data.
module Workloads
  include Curium

  # +passes+ is the fewest elements that it must read and write, in units of the benchmark's size.
  Workload = Struct.new(:passes, :inputs, :body) do
    # @return [Proc] the workload on inputs that are stored
    def prepare = inputs.map { Workloads.uniform(*_1) }.then { |arrays| -> { body.call(*arrays) } }
  end

  # Uniform SFloat values from a hash of their positions, which every library can repeat exactly.
  def self.uniform(shape, salt, low = 0.0, high = 1.0)
    bits = ((Int64.new(*shape).seq * 2_654_435_761) + (salt * 40_503)) & 0xFFFF_FFFF
    bits = ((bits ^ (bits >> 15)) * 1_103_515_245) & 0xFFFF_FFFF
    (((bits >> 8).cast_to(SFloat) * (high - low).fdiv(2**24)) + low).evaluate
  end

  def self.normal_cdf(value) = (NMath.erf(value * Math.sqrt(0.5)) + 1) * 0.5

  def self.black_scholes(spot, strike, time, rate = 0.02, volatility = 0.3)
    spread = NMath.sqrt(time) * volatility
    d1 = (NMath.log(spot / strike) + (time * (rate + (volatility * volatility / 2)))) / spread
    (spot * normal_cdf(d1)) - (strike * NMath.exp(time * -rate) * normal_cdf(d1 - spread))
  end

  def self.haversine(latitude, longitude, to_latitude = 0.7, to_longitude = -1.3)
    across = NMath.cos(latitude) * Math.cos(to_latitude) * (NMath.sin((longitude - to_longitude) * 0.5)**2)
    NMath.asin(NMath.sqrt((NMath.sin((latitude - to_latitude) * 0.5)**2) + across)) * (2 * 6371.0)
  end

  def self.softmax(matrix)
    weights = NMath.exp(matrix - matrix.max(axis: 1, keepdims: true))
    weights / weights.sum(axis: 1, keepdims: true)
  end

  def self.standardize(matrix)
    centred = matrix - matrix.mean(axis: 0)
    centred / NMath.sqrt((centred**2).mean(axis: 0))
  end

  def self.stencil(grid) = (grid[0..-3, 1..-2] + grid[2.., 1..-2] + grid[1..-2, 0..-3] + grid[1..-2, 2..]) * 0.25

  def self.nearest(points, centres)
    ((points[true, :new, true] - centres[:new, true, true])**2).sum(axis: 2).argmin(axis: 1)
  end

  # @return [Hash{String => Workload}] each input is the arguments of {uniform}
  def self.compound(size) = by_name(compound_rows([size], squarest(size)))
  def self.single(size) = by_name(single_rows([size], squarest(size)))

  def self.by_name(rows) = rows.to_h { |name, *fields| [name, Workload.new(*fields)] }
  def self.squarest(size) = Integer.sqrt(size).downto(1).find { size % _1 == 0 }.then { [size / _1, _1] }

  def self.compound_rows(vector, matrix)
    [
      ["affine", 2, [[vector, 1]], ->(x) { ((x + 0.5) / 3.8) + 2.0 }],
      ["black_scholes", 4, [[vector, 1, 5, 30], [vector, 2, 1, 100], [vector, 3, 0.25, 10]], method(:black_scholes)],
      ["haversine", 3, [[vector, 1, -1.5, 1.5], [vector, 2, -3, 1]], method(:haversine)],
      ["squared_error", 2, [[vector, 1], [vector, 2]], ->(a, b) { ((a - b)**2).sum }],
      ["softmax", 2, [[matrix, 1]], method(:softmax)],
      ["standardize", 3, [[matrix, 1]], method(:standardize)],
      ["stencil", 2, [[matrix, 1]], method(:stencil)],
      ["nearest", 17 / 128.0, [[[vector.first / 128, 16], 1], [[64, 16], 2]], method(:nearest)]
    ]
  end

  def self.single_rows(vector, matrix)
    [
      ["add", 3, [[vector, 1], [vector, 2]], ->(a, b) { a + b }],
      ["add_transposed", 3, [[matrix, 1], [matrix.reverse, 2]], ->(a, b) { a + b.transpose }],
      ["sum", 1, [[vector, 1]], :sum.to_proc],
      ["sum_axis0", 1, [[matrix, 1]], ->(x) { x.sum(axis: 0) }],
      ["sum_axis1", 1, [[matrix, 1]], ->(x) { x.sum(axis: 1) }],
      ["sum_narrow", 1, [[[vector.first / 4, 4], 1]], ->(x) { x.sum(axis: 0) }],
      ["cumsum", 2, [[vector, 1]], :cumsum.to_proc],
      ["sort", nil, [[vector, 1]], :sort.to_proc]
    ]
  end
  private_class_method :by_name, :squarest, :compound_rows, :single_rows
end
