# frozen_string_literal: true

require_relative "../support/gradient_test_case"

class GradientsOfOperationsTest < GradientTestCase
  TABLES = File.expand_path("../../../libcore/include/curium", __dir__)
  OPERATIONS = File.read("#{TABLES}/op_table.def").scan(/^CURIUM_OP\(\w+, (\w+), \d+, (\d), (\w+), (\w+)/)
  DOMAINS = Hash.new(-2.4..2.4).update(
    %w[sqrt log log2 log10 log1p power divide].to_h { [_1, 0.2..3.0] },
    %w[asin acos atanh erfinv].to_h { [_1, -0.9..0.9] },
    { "acosh" => 1.1..3.0, "sinc" => -0.5..0.5, "exp10" => -1.0..0.5 }
  ).freeze

  # For each row of function_table.def that takes floats to floats, a use of it.
  FUNCTIONS = {
    clip: ->(a, b) { [a.clip(-0.3, 0.4), a.clip(b - 0.5, b + 0.5)] }, cov: ->(a, _) { a.cov },
    diff: ->(a, _) { a.diff(2) }, tile: ->(a, _) { a.tile(2, 2) },
    repeat: ->(a, _) { [a.repeat(2), a.repeat([2, 1], axis: 0)] },
    triu: ->(a, _) { a.triu }, tril: ->(a, _) { a.tril }, diag: ->(a, _) { a.diag }, kron: ->(a, b) { a.kron(b) },
    outer: ->(a, b) { a.outer(b) }, mulsum: ->(a, b) { [a.mulsum(b), a.mulsum(b, axis: 1)] },
    poly: ->(a, b) { a.poly(1, b, 2) }, erase: ->(a, _) { a.delete(1, 1) },
    insert: ->(a, b) { a.insert(1, b[0, true], axis: 0) },
    cummax: ->(a, _) { [a.cummax, a.cummax(axis: 0)] }, dot_as: ->(a, b) { a.dot(b.transpose, dtype: DFloat) },
    sum_as: ->(a, _) { a.sum(axis: 0, dtype: DFloat) }, eye: ->(a, _) { DFloat.zeros(3, 3).eye(a[0]) },
    min_index: ->(a, _) { a[a.min_index(axis: 0)] }, max_index: ->(a, _) { a[a.max_index] },
    sort_index: ->(a, _) { a[a.sort_index] }, cummin: ->(a, _) { [a.cummin, a.cummin(axis: 0)] },
    tensordot: ->(a, b) { [Curium.tensordot(a, b), Curium.tensordot(a, b, [0, 0])] },
    take: ->(a, _) { [a.take([[2, 0], [2, 2]], axis: 1), a.take([5, 5])] },
    take_along_axis: ->(a, _) { a.take_along_axis([[2, 2, 0, 1]]) },
    sliding_window: ->(a, _) { [a.sliding_window(2), NMath.exp(a).transpose.flatten.sliding_window(3)[1.., true]] },
    stack: ->(a, b) { NArray.stack([a, b, a], axis: 1) },
    meshgrid: ->(a, b) { Curium.meshgrid(a[0, true], b.transpose) },
    argwhere: ->(a, _) { a.take(a.argwhere) }, isin: ->(a, b) { a * ~a.isin(b) },
    lexsort: ->(a, b) { a.take_along_axis(Curium.lexsort([a, b])) },
    sort_descending: ->(a, _) { a.sort(axis: 1, descending: true) },
    argsort_descending: ->(a, _) { a.take_along_axis(a.argsort(descending: true)) },
    partition: ->(a, _) { a.partition(1) }, argpartition: ->(a, _) { a.take_along_axis(a.argpartition(1)) },
    interp: ->(a, b) { Curium.interp(a, b[0, true].sort, b[1, true], right: a[0]) },
    gradient: ->(a, b) { [*a.gradient(b[0] + 2), a.gradient((b[0, true] + 2).cumsum, axis: 1, edge_order: 2)] },
    cross: ->(a, b) { a.cross(b[0, true]) }, isclose: ->(a, b) { a * a.isclose(b, atol: 0.5) },
    allclose: ->(a, b) { a.allclose(b) ? a : b }, floor_div: ->(a, b) { a * a.floor_div(b) },
    floor_mod: ->(a, b) { [a.floor_mod(b), a.floor_mod(-0.3)] }, round_digits: ->(a, _) { a * a.round(1) },
    var_with_ddof: ->(a, _) { a.var(axis: 1, ddof: 0) }, stddev_with_ddof: ->(a, _) { a.stddev(ddof: 2) },
    percentiles: ->(a, _) { a.percentile([10, 75], axis: 1) }, logsumexp: ->(a, _) { [a.logsumexp, a.logsumexp(0)] },
    ndtr: ->(a, _) { NMath.ndtr(a) }, ndtri: ->(a, _) { NMath.ndtri((a * 0.45) + 0.5) },
    fftshift: ->(a, _) { FFT.fftshift(a) }, ifftshift: ->(a, _) { FFT.ifftshift(a) }
  }.freeze
  CONSTANT_FUNCTIONS = %i[linspace logspace triu_indices tril_indices diag_indices edges_as_compared
                          stop_gradient unravel_index fftfreq rfftfreq hanning hamming blackman bartlett
                          kaiser].freeze

  OPERATIONS.each do |name, arity, domain, result|
    next if %w[Bits Integers Complexes].include?(domain) || result == "Complex"

    on_each_device "the operation #{name}", signatures: false do
      operation = Curium.const_get(:Operation)[name.to_sym]
      arrays = [[2, 3], [3], [2, 1]].first(Integer(arity)).map.with_index(1) do |shape, seed|
        spread(*shape, within: DOMAINS[name], seed:)
      end

      assert_derivatives(*arrays, name:) { |*all| operation.apply(name == "where" ? [all[0] > 0, *all.drop(1)] : all) }
    end
  end

  test "every function of the table has a check, or gives constants" do
    names = File.read("#{TABLES}/function_table.def").scan(/^CURIUM_FUNCTION\(\d+, (\w+)/).flatten.map(&:to_sym)

    assert_equal names.sort, (FUNCTIONS.keys + CONSTANT_FUNCTIONS).sort
  end

  FUNCTIONS.each do |name, use|
    on_each_device "the function #{name}", signatures: false do
      assert_derivatives(spread(2, 3), spread(2, 3, seed: 2), name:, &use)
    end
  end

  on_each_device "numbers on either side, and powers" do
    assert_derivatives(spread(4, within: 0.5..2.0)) do |x|
      [2 - x, 3 / x, x % 0.7, 2**x, x**2, x**3, x**-1, x**0.5, x**0]
    end
    assert_derivatives(DFloat[0, -1.5]) { |x| [x**2, x**3, x**1, x**0] }
  end

  %i[sum prod mean min max kahan_sum var stddev rms ptp median].each do |name|
    on_each_device "the reduction #{name}", signatures: false do
      assert_derivatives(spread(2, 3, 2), name:) do |x|
        [x.public_send(name), x.public_send(name, axis: 1), x.transpose.public_send(name, axis: [0, 2], keepdims: true)]
      end
    end
  end

  on_each_device "reductions and scans that skip NaN", signatures: false do
    assert_derivatives(spread(2, 4)) do |x|
      gaps = Curium.where(Bit[0, 1, 0, 0], NAN, x)
      [*%i[sum prod mean var rms].map { gaps.public_send(_1, axis: 1, nan: true) }, gaps.max(axis: 1), gaps.median,
       gaps.cumsum(axis: 1, nan: true), gaps.cumprod(nan: true), gaps.cummax(axis: 1)]
    end
  end

  on_each_device "scans and products, also of zeros", signatures: false do
    assert_derivatives(spread(2, 3, 2)) { |x| [x.cumsum, x.cumsum(axis: [0, 2]), x.cumprod(axis: 1), x.cumprod] }
    assert_derivatives(DFloat[[2, 0, 3, 1, 2], [0, 1, 0, 2, 1]]) { |x| [x.cumprod(axis: 1), x.prod(axis: 1)] }
  end

  on_each_device "sorts and selections" do
    assert_derivatives(spread(3, 4)) do |x|
      [x.sort, x.sort(axis: 0), x.topk(2).first, x.topk(1, axis: 0, largest: false).first, x.percentile(30, axis: 1),
       x[x > 0], x[x.argsort(axis: 1)[0, true]], x.sort[0, true].searchsorted(x[1, true])]
    end
  end

  on_each_device "views and index arrays", signatures: false do
    assert_derivatives(spread(3, 4)) do |x|
      [x.transpose, x[1.., (0..) % 2], x.reverse, x.diagonal, x.transpose.reshape(2, 6), x.transpose.flatten[2..7],
       x[[2, 0, 2], [1, 1]], x.at([0, 0, 1], [1, 1, 3]), x[true, :new, 1].broadcast_to(3, 2), x[1, 2], x[[0, 0]][1]]
    end
  end

  on_each_device "joins" do
    assert_derivatives(spread(2, 3), spread(1, 3, seed: 2)) do |a, b|
      [NArray.vstack([a, b, DFloat.ones(2, 3), a]), a.roll(-4, axis: 1), a.roll(1), a.pad(1, constant_values: 2),
       *%i[edge reflect symmetric wrap].map { a.pad(2, mode: _1) }, DFloat[a[0], 1.0, b[1]],
       DFloat[a[0, true], b[0, true]]]
    end
  end

  on_each_device "writes, overlapping and in place" do
    assert_derivatives(spread(6), spread(2, seed: 2)) do |x, y|
      square = x * x
      x[1..] = x[0..-2] * x[1..]
      x.inplace * x.reverse
      x[[4, 0, 4]] = DFloat[y[0], y[1], 2.0] * y[0]
      x.reshape(3, 2).inplace + y
      square[2] = 1.5
      buffer = DFloat.new(2, 2)
      2.times { buffer[_1, true] = y * x[_1] }
      NMath.exp(y.inplace)
      [x, y, square, buffer, square.dup.fill(x.sum)]
    end
  end

  on_each_device "scatters and weighted counts" do
    keys = Int32[2, 0, 2, 2, 1]
    assert_derivatives(spread(4), spread(5, seed: 2)) do |x, y|
      [*%i[scatter_add scatter_max scatter_min].map { x.dup.public_send(_1, keys, y) }, x.dup.scatter_add(keys, y[0]),
       keys.bincount(y), y.histogram(bins: 2, range: [-1, 1], weights: y).first]
    end
  end

  on_each_device "products", signatures: false do
    assert_derivatives(spread(2, 2, 3), spread(3, 2, seed: 2), spread(3, seed: 3)) do |stack, matrix, vector|
      [stack.dot(matrix), matrix.dot(stack), stack.dot(vector), vector.dot(matrix), vector.dot(vector),
       stack.dot(stack.transpose(0, 2, 1)), Linalg.matrix_power(stack[0, true, 0..1], 3)]
    end
  end

  on_each_device "contractions", signatures: false do
    assert_derivatives(spread(2, 2, 3), spread(3, 2, seed: 2), spread(3, seed: 3)) do |stack, matrix, vector|
      [Curium.einsum("iij", stack), Curium.einsum("ij->ji", matrix), Curium.einsum("bij,jk->kib", stack, matrix),
       Curium.einsum("...j,jk,l->l...k", stack, matrix, vector), Curium.einsum("bij,jb,j", stack, matrix, vector)]
    end
  end

  on_each_device "products of windows, put_along_axis, and masks in arithmetic", signatures: false do
    assert_derivatives(spread(2, 3), spread(2, 2, seed: 2)) do |a, b|
      [a.flatten[0..3].sliding_window(2).dot(b), (a > 0) * a, a.put_along_axis([[2, 0], [1, 1]], b)]
    end
  end

  on_each_device "draws, by the parameters that shift and scale them", signatures: false do
    assert_derivatives(spread(3), spread(2, 1, within: 1.0..2.0, seed: 2)) do |centre, scale|
      random = Curium::Random::Generator.new(seed: 1)
      [random.normal(mean: centre, stddev: scale), random.uniform(low: centre, high: scale), random.exponential(scale:),
       random.log_normal(mean: centre), random.gamma(shape: 2, scale:), random.choice(centre, 4, p: centre.abs),
       centre * random.poisson(mean: scale)]
    end
    assert_raises(GradientError) { Curium.grad { Curium::Random::Generator.new.gamma(shape: _1).sum }.call(DFloat[2]) }
  end

  on_each_device "solvers", signatures: false do
    assert_derivatives(spread(2, 3, 3), spread(3, 2, seed: 2)) do |noise, b|
      a = (noise * 0.3) + DFloat.eye(3)
      [Linalg.solve(a, b), Linalg.solve(a, b[true, 0]), Linalg.inv(a), Linalg.matrix_power(a, -2),
       Linalg.det(a), Linalg.slogdet(a[0, false]).last,
       Linalg.cholesky(a), Linalg.cholesky(a, uplo: "L"), Linalg.solve_triangular(a[1, false], b)]
    end
  end

  on_each_device "the determinant of a singular matrix", signatures: false do
    assert_derivatives(DFloat[[1, 2, 3], [2, 4, 6], [1, 0, 1]], order: 1) { Linalg.det(_1) }
  end

  on_each_device "norms" do
    assert_derivatives(spread(3, 2)) do |x|
      [Linalg.norm(x), *[1, 3, INFINITY].map { Linalg.norm(x, _1, axis: 0) }, Linalg.norm(x, 1), Linalg.norm(x, "fro")]
    end
    assert_derivatives(spread(3, 2), order: 1) { |x| [Linalg.norm(x, 2), Linalg.norm(x, "nuc"), Linalg.svdvals(x)] }
  end
end
