# frozen_string_literal: true

require_relative "../support/rank_test_case"
require_relative "../../../examples/support/k_means"

class ShardedArrayTest < RankTestCase
  on_each_rank "rows are dealt out in order, and gathered" do
    x = world.shard(whole = whole_numbers(Int16, 7, 2))
    uneven = world.from_local(SFloat.new(rank + 1).fill(rank))

    assert_equal [[7, 2], 2, 14, Int16, whole, world], [x.shape, x.ndim, x.size, x.dtype, x.evaluate.gather, x.world]
    assert_equal [whole[x.local_rows, true], (7 + ranks - 1 - rank) / ranks], [x.local, x.local_rows.size]
    assert_equal (0...ranks).flat_map { [_1] * (_1 + 1) }, uneven.gather.to_a
    assert_equal x, whole
  end

  on_each_rank "each rank loads its own rows, in either order of the file" do
    Dir.mktmpdir do |folder|
      whole = whole_numbers(Int32, 7, 2, 3).save("#{folder}/c.npy")
      bytes = File.binread(whole.transpose.save("#{folder}/f.npy") && "#{folder}/f.npy")
      File.binwrite("#{folder}/f.npy", bytes.sub("False, 'shape': (3, 2, 7)", "True,  'shape': (7, 2, 3)"))

      %w[c f].each { assert_equal whole, world.load("#{folder}/#{_1}.npy").gather }
    end
  end

  on_each_rank "element-wise work broadcasts against ordinary arrays, on either side", signatures: false do
    whole = noise(7, 3)
    [->(x) { (x * x) - 2 }, ->(x) { 1 / (x + [1, 2, 3]) }, ->(x) { whole - x }, ->(x) { x * whole[true, 0..0] },
     ->(x) { whole[0, true] * x }, ->(x) { NMath.atan2(whole, NMath.exp(x)) }, ->(x) { Curium.where(x > 0, whole, -x) },
     ->(x) { DFloat.maximum(x, 0) }, ->(x) { x.clip(-1, whole.abs).round(1) }, ->(x) { (x > 0) & (whole < 1) },
     ->(x) { x.cast_to(Int8) << 1 }, ->(x) { x[true, :new, 1..] + x[false, 0][true, :new, :new] },
     ->(x) { x - x.mean(axis: 1, keepdims: true) - x.max }, ->(x) { x + whole.to_a }].each_with_index do |work, number|
      assert_near work.call(whole), work.call(world.shard(whole)).gather, 1e-12, "case #{number}"
    end
  end

  on_each_rank "reductions are those of the whole" do
    options = [{}, { axis: 0 }, { axis: [0, 2], keepdims: true }, { axis: -1 }]
    spread_of([Int8, HFloat, DFloat, DComplex, Bit]).each do |type|
      whole = whole_numbers(type, 7, 2, 3)
      x = world.shard(whole)
      names = %i[sum prod mean min max argmin argmax var stddev rms ptp kahan_sum count_true count_false all? any?
                 none?]
      names.select { whole.respond_to?(_1) }.product(options.first(Curium.device.cpu? ? 4 : 2)) do |name, how|
        assert_reduces whole.public_send(name, **how), x.public_send(name, **how), type, [type, name, how].inspect
      end
    end
  end

  on_each_rank "NaN, far-off values and ddof count as they do in one process" do
    whole = noise(7, 3) + 1e9
    whole[0..3, 0] = whole[true, 1] = NAN
    x = world.shard(whole)

    %i[sum mean min argmax var rms ptp].product([true, false]) do |name, nan|
      assert_near whole.public_send(name, 0, nan:), x.public_send(name, 0, nan:), 1e-6, [name, nan].inspect
    end
    assert_near whole[true, 2].stddev(ddof: 0), x[true, 2].stddev(ddof: 0), 1e-6
  end

  on_each_rank "products keep the rows, or sum over them", signatures: false do
    whole = noise(7, 3)
    x = world.shard(whole)
    w = noise(3, 2, seed: 1)
    v = noise(7, seed: 2)

    assert_near whole.dot(w), x.dot(w).gather
    assert_near whole.transpose.dot(whole), x.transpose.dot(x)
    assert_near whole.transpose.dot(v), x.transpose.dot(v)
    assert_near v.dot(whole), v.dot(x)
    assert_near whole.transpose.dot(whole), whole.transpose.dot(x)
    assert_near v.dot(whole[true, 0]), world.shard(v).dot(x[true, 0])
    assert_near HFloat.cast(v).dot(HFloat.cast(whole)), world.shard(HFloat.cast(v)).dot(HFloat.cast(whole)), 1e-3
  end

  on_each_rank "a search gives the same neighbours, and equal ones in order" do
    table = whole_numbers(SFloat, 11, 4)
    queries = whole_numbers(SFloat, 4, 3, seed: 1)
    scores = world.shard(table).dot(queries)

    [1, 6, 11].product([true, false]) do |count, largest|
      assert_equal table.dot(queries).topk(count, axis: 0, largest:), scores.topk(count, axis: 0, largest:)
    end
    assert_equal table.dot(queries).topk(2), scores.topk(2).map(&:gather)
  end

  on_each_rank "rows by number are ordinary arrays" do
    x = world.shard(whole = noise(7, 3))

    [[0...2, true], [-1, true], [5, 1], [(1..).step(3), [2, 0]], [:reverse, 0],
     [(5..0).step(-2), false]].each do |index|
      assert_near whole[*index], x[*index], 0
    end
    assert_raises(IndexError) { x[7, true] }
  end

  on_each_rank "k-means runs unchanged", signatures: false do
    points = noise(101, 3)
    alone, together = [points, world.shard(points)].map do |given|
      model = KMeans.new(given, 4)
      [(1..).find { !model.step }, model.sizes, model.inertia]
    end

    assert_equal alone.first(2), together.first(2)
    assert_in_delta alone.last, together.last, 1e-9
  end

  on_each_rank "gradients are those of one process, also twice and compiled", signatures: false do
    whole = noise(7, 3)
    results = [whole, world.shard(whole)].map do |x|
      gradient = Curium.grad do |w|
        scores = NMath.tanh(x.dot(w)) * w[0]
        ((scores.mean - scores)**2).sum + (x * w).stddev(axis: 0).sum + scores.max + x.transpose.dot(scores).sum
      end
      compiled = Curium.compile { gradient.call(_1) }
      second = Curium.grad { (gradient.call(_1)**2).sum }
      [Array.new(5) { compiled.call(noise(3, seed: _1)) }.sum, second.call(noise(3))]
    end

    results.transpose.each { |alone, together| assert_near alone, together, 1e-10 }
    assert_near whole * 2, Curium.grad { (world.shard(_1)**2).gather.sum }.call(whole)
  end

  on_each_rank "ties, large integers and compensated sums are as in one process", signatures: false do
    whole = DFloat[[1, 0], [1, 0], [-1, 0], [0, -1], [0, 1], [-2, 1]]
    ties = [whole, world.shard(whole)].map do |x|
      Curium.grad { |w| x.dot(w).then { _1.max + (2 * _1.ptp) + (Curium.stop_gradient(_1) * w[0]).sum } }
            .call(DFloat[1, 1])
    end
    times = (Int64.new(7).seq * 100) + 1_700_000_000_000_000_000

    assert_near(*ties, 1e-12)
    assert_in_delta times.var, world.shard(times).var, 1e-6
    assert_in_delta 4, world.shard(DFloat[1e16, 1, 1, -1e16, 1, 1]).kahan_sum
    assert_equal INFINITY, world.shard(DFloat[INFINITY, 1, 1]).kahan_sum
  end

  on_each_rank "anything else raises and says so", signatures: false do
    x = world.shard(whole = noise(7, 3))

    [-> { x.sort }, -> { x.cumsum(0) }, -> { x.to_a }, -> { x[0, 0] = 1 }, -> { whole.inplace + x }].each do |work|
      assert_error(NArray::OperationError, /does not work on a sharded array; use `gather`/, &work)
    end
    [-> { x + noise(6, 3) }, -> { x + noise(2, 7, 3) }, -> { x * x[true, 0] }, -> { x.dot(x) },
     -> { world.shard(DFloat.zeros(ranks - 1)) }].each { assert_raises(NArray::ShapeError, &_1) }
    [-> { x[[0, 1], true] }, -> { x[3] }].each { assert_error(IndexError, /gather it first/, &_1) }
    [-> { Linalg.inv(x) }, -> { whole.store(x) }, -> { DFloat.cast(x) }].each do |work|
      assert_match(/ShardedArray/, assert_raises(TypeError, NArray::CastError, &work).message)
    end
  end

  private

  def assert_reduces(expected, actual, type, message)
    return assert_equal(expected, actual, message) if expected in true | false

    assert_near expected, actual.respond_to?(:gather) ? actual.gather : actual, type == HFloat ? 1e-3 : 1e-12, message
  end
end
