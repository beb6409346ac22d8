# frozen_string_literal: true

require "socket"
require "zlib"
require_relative "../support/rank_test_case"

class CollectivesTest < RankTestCase
  on_each_rank "the world knows its ranks" do
    hosts = world.all_gather(Zlib.crc32(Socket.gethostname)).to_a

    assert_equal Array(0...ranks), world.all_gather(rank).to_a
    assert_equal hosts.first(rank).count(hosts[rank]), world.local_rank
    assert_match(/rank #{rank} of #{ranks}, on/, world.inspect)
    assert_same world, Distributed.init(timeout: world.timeout = world.timeout)
    assert_nil world.barrier
  end

  on_each_rank "each collective takes each type" do
    spread_of(TYPES).each do |type|
      all = Array.new(ranks) { whole_numbers(type, 2 * ranks, 3, seed: _1) }
      own = (2 * rank)..((2 * rank) + 1)
      total = all.map { type == Bit ? Int32.cast(_1) : _1 }.reduce(:+)

      assert_near total, world.all_reduce(all[rank]), 0
      assert_near total[own, true], world.reduce_scatter(all[rank]), 0
      assert_near all.last, world.broadcast(all[rank], root: ranks - 1), 0
      assert_near type.concatenate(all), world.all_gather(all[rank]), 0
      assert_near type.concatenate(all.map { _1[own, true] }), world.all_to_all(all[rank]), 0
    end
  end

  on_each_rank "elements combine as a reduction's do" do
    all = NArray.stack(Array.new(ranks) { DFloat[_1 + 2, _1.zero? ? NAN : -_1] })

    %i[sum mean prod min max].each { assert_near all.public_send(_1, 0), world.all_reduce(all[rank, true], _1) }
    assert_array DFloat, [(ranks - 1) / 2.0], world.all_reduce(Int8[rank], :mean)
    assert_array Bit, [ranks == 1 ? 1 : 0, 1], world.all_reduce(Bit[rank.zero?, 1], :min)
    assert_array HFloat, [60_000], world.all_reduce(HFloat[60_000], "mean")
  end

  on_each_rank "large arrays that do not divide give every rank the same bits each time" do
    all = Array.new(ranks) { noise(100_003, seed: _1) }
    [DFloat, BFloat].each do |type|
      sums = Array.new(2) { world.all_reduce(type.cast(all[rank])) }

      assert_operator (sums.first - all.sum { DFloat.cast(type.cast(_1)) }).abs.max, :<=, 4 * type::EPSILON
      assert_equal [sums.first] * 2, [sums.last, world.broadcast(sums.first)]
    end
  end

  on_each_rank "trees of views, pending arrays and numbers keep their structure" do
    base = DFloat.new(ranks, 3).seq
    tree = { "a" => [base.transpose * rank, base[true, [2, 0]]], b: { count: 2, loss: 0.5 }, c: Int16.zeros(0, 2),
             d: Int16.cast(3) }
    expected = { "a" => [base.transpose * (0...ranks).sum, base[true, [2, 0]] * ranks],
                 b: { count: 2 * ranks, loss: 0.5 * ranks }, c: Int16.zeros(0, 2), d: Int16.cast(3 * ranks) }

    assert_equal expected, world.all_reduce(tree)
    assert_equal [base[rank..rank, true] * ranks, DFloat[ranks]], world.reduce_scatter([base, DFloat.ones(ranks)])
    assert_equal [base.tile(ranks, 1), DFloat.new(ranks).seq], world.all_gather([base, rank.to_f])
    assert_equal [base[[rank] * ranks, true]] * 2, world.all_to_all([base, base])
    assert_equal [[], base], [world.all_reduce([]), world.broadcast(rank.zero? ? base : DFloat.new(ranks, 3))]
  end

  on_each_rank "many arrays travel in one transfer, and nothing waits for the device", signatures: false do
    arrays = Array.new(40) { (SFloat.new(5).seq + _1).evaluate }
    world.all_reduce(arrays)
    counts = nil
    profile = Curium.profile { counts = growth { world.all_reduce(arrays) } }
    # NCCL's kernel has its own name, and the operation as its detail.
    rows = profile.to_h[:kernels].select { (_1[:detail] || _1[:name]).start_with?("all_reduce") }

    assert_equal [0, ranks > 1 ? 1 : 0], [counts[:waits], rows.sum { _1[:calls] }]
  end

  on_each_rank "a compiled function communicates at each replay, even for a result that it drops", signatures: false do
    step = Curium.compile do |x, scale|
      dropped = world.all_gather(x)
      world.barrier
      [world.all_reduce({ x: x * scale, total: x.sum }), (dropped if rank.zero?)]
    end
    9.times do |call|
      total = (0...ranks).sum + (call * ranks)

      assert_equal({ x: DFloat[total * 0.5], total: }, step.call(DFloat[rank + call], 0.5).first)
    end
  end

  on_each_rank "a gradient is that of the sum of the ranks' objectives", signatures: false do
    all = Array.new(ranks) { noise(ranks, 2, seed: _1) }
    { all_reduce: ->(xs, _) { xs.sum }, broadcast: ->(xs, _) { xs.first }, all_gather: ->(xs, _) { NArray.vstack(xs) },
      reduce_scatter: ->(xs, own) { xs.sum[own..own, true] },
      all_to_all: ->(xs, own) { NArray.vstack(xs.map { _1[own..own, true] }) } }.each do |name, model|
      whole = Curium.grad { |xs| (0...ranks).sum { NMath.sin(model.call(xs, _1) * (_1 + 1)).sum } }.call(all)
      gradient = Curium.grad { |x| NMath.sin(world.public_send(name, [x, x]).last * (rank + 1)).sum }

      [gradient, Curium.compile { gradient.call(_1) }].each { assert_near whole[rank], _1.call(all[rank]), 1e-12, name }
    end
  end

  on_each_rank "data-parallel training agrees with one process", signatures: false do
    inputs = noise(31, 4)
    classes = (inputs[true, 0] > inputs[true, 1]).cast_to(Int32)
    own = world.shard(inputs).local_rows
    alone = trained(inputs, classes) { _1 }
    together = trained(inputs[own, true], classes[own]) { world.all_reduce(_1) }

    alone.each { |name, weight| assert_near weight, together[name], 1e-9 }
  end

  on_each_rank "bad arguments are refused on every rank, and the world goes on", signatures: false do
    assert_error(ArgumentError, /no rank #{ranks} in a world/) { world.broadcast(1, root: ranks) }
    assert_error(ArgumentError, /one of .*not :avg/) { world.all_reduce(1, :avg) }
    assert_error(TypeError, /has no order/) { world.all_reduce(1i, :max) }
    assert_error(TypeError, /"a" is no array or number/) { world.all_reduce(["a"]) }
    assert_error(ArgumentError, /no other rank/) { world.send_to(rank, 1) }
    assert_error(ArgumentError, /more than 0 seconds/) { world.timeout = 0 }
    assert_equal ranks, world.all_reduce(1)
  end

  private

  def trained(inputs, classes)
    weights = { hidden: noise(5, 4, seed: 1), output: noise(2, 5, seed: 2) }
    optimizer = NN::Adam.new(weights, learning_rate: 0.05)
    gradient = Curium.grad do |own|
      NN.cross_entropy(NN.linear(NN.gelu(NN.linear(inputs, own[:hidden])), own[:output]), classes, reduction: :sum)
    end
    step = Curium.compile { optimizer.step(yield(gradient.call(weights))) && nil }
    8.times { step.call }
    weights
  end
end
