# frozen_string_literal: true

require_relative "../support/compile_test_case"

class CompiledOperationsTest < CompileTestCase
  def matrix(number) = [sample(number, 6, 6)]

  on_each_device "products, sorts, scans, searches and transforms" do
    assert_replays(method(:matrix)) do |m|
      [m.dot(m.transpose), m.sort(axis: 0), m.argsort, m.cumsum(axis: 1), *m.topk(2), m.median, m.var(axis: 0),
       m[0, true].sort.searchsorted(m[1, true]), FFT.irfft(FFT.rfft(m[0, true])),
       m.histogram(bins: 3, range: [-1, 1]).first]
    end
  end

  on_each_device "joins, index arrays and scatters" do
    assert_replays(->(n) { [sample(n, 6, 6), Int32[n % 6, -1, 2, 2]] }) do |m, rows|
      m[rows, true] = m[0..3, true] * 2
      m.scatter_add(rows, 0, m[rows, 1])
      [NArray.vstack([m, m[rows, true]]), m.roll(1, axis: 0).pad(1), m.at(rows, rows), m.delete(1, 0), m[m.argmax],
       m[rows[0], true]]
    end
  end

  on_each_device "contractions, and the indexing and numbers that NumPy has" do
    assert_replays(->(n) { [sample(n, 6, 6), Int32[[n % 6, -1, 2]], n + 0.3] }) do |m, picks, number|
      m.put_along_axis(picks, number)
      [Curium.einsum("ij,kj,kl->li", m, m, m), Curium.einsum("ii", m), m.take(picks, axis: 0), m.take(m.argmax),
       m.take_along_axis(picks), m.sliding_window(3).sum(axis: 2), NArray.stack([m, m]), Curium.meshgrid(m, picks),
       Curium.unravel_index(m.argmax, m.shape), m.isin(m[0..1, true]), m.isin(number), Curium.lexsort([m, m > 0]),
       m.sort(descending: true), m.cummin, Curium.interp(m, m[0, true].sort, m[1, true], left: number),
       Curium.interp(number, [0, 9], [1, 2]), m.gradient(number), m[true, 0..2].cross(picks),
       m.isclose(number, atol: number), m.floor_div(number), m.floor_mod(number), picks.floor_mod(m.argmin - 40),
       m.round(1), m.var(ddof: 0), (m > 0) * number, (m > 0) - m.argmax, m.percentile([5, 95]), m.logsumexp,
       NMath.ndtri(NMath.ndtr(m)), FFT.fftshift(m) * FFT.kaiser(6, 5)]
    end
  end

  on_each_device "every distribution, with arrays as parameters too", signatures: false do
    generators = Array.new(2) { Curium::Random::Generator.new(seed: 3) }
    block = lambda do |random, x|
      [random.normal(mean: x), random.exponential(3), random.gamma(400, 5, shape: x), random.beta(a: x, b: 2),
       random.poisson(mean: x), random.binomial(n: 40, p: x / (x + 1)), random.choice(5, 9, p: x),
       random.choice(x, 2, p: x, replace: false)]
    end
    function = Curium.compile(&block)
    CALLS.times do |number|
      x = sample(number, 5).abs * 9
      assert_equal bits_of(block.call(generators.first, x)), bits_of(function.call(generators.last, x))
    end
    assert_error(ArgumentError, /gamma: the shape must be/) do
      function.call(generators.last, -sample(1, 5).abs).first.to_a
    end
    assert_refused(/generator's state/, generators.first) { |random| [random.state] }
  end

  on_each_device "stencils in place, small and large" do
    [12, 300].each do |side|
      assert_replays(->(n) { [sample(n, side, side)] }, calls: 4) do |u|
        3.times { u[1..-2, 1..-2] = (u[0..-3, 1..-2] + u[2.., 1..-2] + u[1..-2, 0..-3] + u[1..-2, 2..]) * 0.25 }
        u.store(u.transpose).sum
      end
    end
  end

  on_each_device "several arrays updated in one pass, at sizes that no vector divides", signatures: false do
    [[5], [1031, 1031], [3, 350_003]].each do |shape|
      states = Array.new(2) { Array.new(3) { |number| sample(number, *shape).abs.evaluate } }
      block = lambda do |(p, m, v), g, rate|
        m.store((0.9 * m) + (0.1 * g))
        v[false, 1..] = (0.99 * v[false, 1..]) + (g[false, 1..] * m[false, 1..]).abs
        p[false, 1..] -= rate * m[false, 1..] / (v[false, 1..] + 1)
        m[false, 1..] += p[false, 1..] * 0.01
        nil
      end
      [block, Curium.compile(&block)].zip(states) do |step, state|
        4.times { step.call(state, sample(_1, *shape), 0.1 + _1) }
      end

      assert_equal(*states.map { |state| state.map(&:to_binary).hash })
    end
  end

  on_each_device "random numbers advance as the block's would" do
    assert_replays(->(n) { [sample(n, 5)] }) do |x|
      [x * SFloat.new(5).rand, DFloat.new(3).rand_norm.sort, Int32.new(7).rand(9).cumsum, x.new_zeros.rand.cumsum]
    end
    generators = Array.new(2) { Curium::Random::Generator.new(seed: 3) }
    block = lambda do |generator|
      [generator.uniform([3]), generator.permutation(5), Curium::Random::Generator.new(seed: 1).normal([2])]
    end
    function = Curium.compile(&block)

    CALLS.times { assert_equal bits_of(block.call(generators.first)), bits_of(function.call(generators.last)) }
  end

  on_gpu "cuRAND's engines advance too" do
    generators = Array.new(2) { Curium::Random::Generator.new(seed: 3, engine: :xorwow) }
    block = ->(generator) { generator.uniform([4]).cumsum.sort.cumsum.sort + generator.uniform([4]) }
    function = Curium.compile(&block)

    CALLS.times { assert_equal block.call(generators.first).to_a, function.call(generators.last).to_a }
  end

  on_each_device "solvers" do
    assert_replays(->(n) { [sample(n, 5, 5), sample(n + 9, 5)] }, calls: 3) do |a, b|
      gram = a.dot(a.transpose) + SFloat.eye(5)
      [Linalg.solve(a, b), Linalg.inv(a), Linalg.det(a), Linalg.cholesky(gram), Linalg.eigh(gram), Linalg.svd(a),
       Linalg.qr(a),
       Linalg.lu_solve(*Linalg.lu_fact(a), b), Linalg.norm(a)]
    end
  end

  on_each_device "values that are the same at every call can be read" do
    assert_replays(->(n) { [sample(n, 4)] }) do |x|
      kept = Int32.new(4).seq.ne(2)
      x[kept] * (Int32[1, 2, 3].sum > 5 ? kept.where.to_a.sum : 0)
    end
  end

  on_gpu "snippets and users' kernels" do
    scale = ElementwiseKernel.new("T x, T k", "T y", "y = x * k", "scale")
    total = ReductionKernel.new("T x", "T y", "x", "a + b", "y = a", "0", "total")
    program = Program.new(<<~CUDA)
      extern "C" __global__ void add(float* x, float k, int n) { if (threadIdx.x < n) x[threadIdx.x] += k; }
    CUDA
    assert_replays(->(n) { [sample(n, 8), n + 0.5] }) do |x, k|
      3.times { program[:add].call(x, 1, 8, grid: 1, block: 8) }
      y = scale.call(scale.call(x, k), x.sum)
      program[:add].call(y, k * 2, 8, grid: 1, block: 8)
      [y, total.call(y)]
    end
    assert_refused(/computed on the device.*pointer/, sample(1, 8)) { |x| program[:add].call(x, x.sum, 8) }
  end

  on_cpu "OpenCL kernels" do
    source = "__kernel void add(__global float* x, float k) { x[get_global_id(0)] += k; }"
    program = Program.new(source, language: :opencl)
    assert_replays(->(n) { [sample(n, 8), n + 0.5] }) { |x, k| (x * 2).tap { program[:add].call(_1, k) } }
  end

  on_each_device "what cannot be recorded says why, and where", signatures: false do
    x = DFloat[1, 2]
    assert_refused(/cannot read values.*return the array/, x) { |a| (a + 1).to_a }
    assert_refused(/size depends on the values/, x) { |a| a[a > 1] }
    assert_refused(/cannot read values/, x) { |a| Int32.cast(a).bincount }
    assert_refused(/address/, x) { |a| a.data_pointer.address }
    assert_refused(/waiting for the device/, x) { |_| Curium.synchronize }
    assert_refused(/an event/, x) { |_| Event.new.record }
    assert_refused(/freeing/, x) { |a| [a.free] }
    assert_refused(/seeding/, x) { |_| NArray.srand(1) }
    assert_refused(/no seed/, x) { |_| Curium::Random::Generator.new }
    assert_refused(/reading a file/, x) { |_| Curium.load("weights.npy") }
    assert_refused(/plain number/, 1.5) { |first| DFloat.new(2).seq(first) }
    assert_refused(/changes an Array, Hash/, { w: x }) { |all| all[:w] += 1 }
    assert_refused(/shape of an array/, x) { |a| a.reshape!(2, 1) }
    assert_refused(/inside a Range/, x) { |a| (a.min..) }
  end

  on_gpu "a block keeps to one device, and makes no raw call", signatures: false do
    host = DFloat[1].to("cpu")
    assert_refused(/one device/, DFloat[1]) { |a| [a + 1, host + 1] }
    assert_refused(/copy between devices/, DFloat[1]) { |a| a.to("cpu") }
    assert_refused(/raw CUDA call/) { CUDA::Driver.cuCtxSynchronize }
  end
end
