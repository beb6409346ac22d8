# frozen_string_literal: true

# From other fields.
module Expressions
  # Simulation

  define("n_body", input([16_384, 3])) do |points|
    apart = points[:new, true, true] - points[true, :new, true]
    (apart / (NMath.sqrt(along(apart**2, 2, :sum) + 1e-3)**3)).sum(axis: 1)
  end
  define("life", input([8192, 8192], 0..2, :uint8)) do |grid|
    neighbours = with_neighbours(with_neighbours(grid, 0), 1) - grid
    UInt8.cast(neighbours.eq(3) | (grid.eq(1) & neighbours.eq(2)))
  end
  define("stencil_3d", input([512, 384, 384], 0..1, :float64)) do |u|
    i = 1..-2
    u[0..-3, i, i] + u[2.., i, i] + u[i, 0..-3, i] + u[i, 2.., i] + u[i, i, 0..-3] + u[i, i, 2..] - (u[i, i, i] * 6)
  end
  define("wave", *[input([6001, 6007], 0..1, :float64)] * 2) do |u, v|
    v += (u.roll(1, axis: 0) + u.roll(-1, axis: 0) + u.roll(1, axis: 1) + u.roll(-1, axis: 1) - (u * 4)) * 0.1
    [u + (v * 0.1), v]
  end
  define("lorenz", *[input(30_000_001, 1..2, :float64)] * 3) do |x, y, z|
    [x + ((y - x) * 0.1), y + (((x * (28 - z)) - y) * 0.01), z + (((x * y) - (z * 2.5)) * 0.01)]
  end

  # Statistics

  define("moments", input(2**27)) { |x| %i[mean var min max].map { x.public_send(_1, keepdims: true) } }
  define("kernel_density", input(20_011), input(50_021)) do |at, samples|
    NMath.exp(((at[true, :new] - samples)**2) * -50).mean(axis: 1)
  end
  define("skewness", input([1_000_003, 67])) { |x| (((x - x.mean(axis: 0)) / x.stddev(axis: 0))**3).mean(axis: 0) + 1 }
  define("masked_mean", input([30_011, 3001]), input([30_011, 3001], 0..2, :uint8)) do |x, flags|
    Curium.where(flags > 0, x, 0).sum(axis: 1) / SFloat.cast(flags).sum(axis: 1)
  end
  define("weighted_rows", input([1001, 1003]), input([1003, 1005])) { |a, b| (a[true, true, :new] * b).sum(axis: 1) }

  # Finance

  define("log_returns", input([10_007, 5003], 50..150, :float64)) do |prices|
    NMath.log(prices[1.., true] / prices[0..-2, true]).stddev(axis: 0)
  end
  define("bond_values", input(1_000_003, 0..0.1), input(121, 0..30), input(121)) do |rates, years, payments|
    (NMath.exp(-rates[true, :new] * years) * payments).sum(axis: 1)
  end
  define("basket", input([4_000_037, 13], 50..150), input(13)) do |prices, weights|
    SFloat.maximum((prices * weights).sum(axis: 1) - 500, 0)
  end

  # Imaging

  define("grey", input([6001, 8003, 3], 0..256, :uint8), input(3, 0..0.33)) do |image, weights|
    (SFloat.cast(image) * weights).sum(axis: 2)
  end
  define("sobel", input([8191, 8193])) do |image|
    u = image.pad(1)
    NMath.hypot(u[1..-2, 2..] - u[1..-2, 0..-3], u[2.., 1..-2] - u[0..-3, 1..-2])
  end
  define("blend", *[input([6001, 8003, 3], 0..256, :uint8)] * 2) do |front, back|
    UInt8.cast((SFloat.cast(front) * 0.25) + (SFloat.cast(back) * 0.75))
  end
  define("channels_first", input([255, 224, 224, 3], 0..256, :uint8), input(3), input(3, 1..2)) do |batch, mean, spread|
    HFloat.cast(((SFloat.cast(batch) / 255) - mean) / spread).transpose(0, 3, 1, 2).dup
  end

  # Grouping and selection

  [10, 10**5, 10**7].each do |groups|
    define("group_sum_#{groups}", input(2**26, 0..groups - 1, :int64), input(2**26)) do |keys, weights|
      SFloat.zeros(groups).scatter_add(keys, weights)
    end
  end
  [10, 1000].each { |count| define("top_#{count}", input([256, 2**18])) { _1.topk(count).first } }
end
