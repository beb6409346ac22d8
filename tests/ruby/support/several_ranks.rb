# frozen_string_literal: true

# Each rank runs this under a launcher: the tests that any world passes, and those that need several ranks.

require_relative "../distributed/collectives_test"
require_relative "../distributed/sharded_array_test"

class SeveralRanksTest < RankTestCase
  test "arrays and trees go from one rank to another" do
    [whole_numbers(Int16, 2, 3).transpose, noise(70_000), DFloat.zeros(0, 2), Bit.cast(1)].each do |array|
      world.send_to(1, array) if rank.zero?
      assert_near array, world.receive_from(0), 0 if rank == 1
    end
    world.send_to(0, { a: DFloat[7], b: [DFloat[8], 9] }) if rank == 1
    like = { a: DFloat.new(1), b: [DFloat.new(1), 0] }

    assert_equal({ a: DFloat[7], b: [DFloat[8], 9] }, world.receive_from(1, like:)) if rank.zero?
  end

  test "a compiled function sends and receives" do
    step = Curium.compile { rank.zero? ? world.send_to(1, _1 * 2) : world.receive_from(0, like: _1) + 1 }
    return if rank > 1

    results = Array.new(5) { step.call(DFloat[_1])&.to_a }

    assert_equal rank.zero? ? [nil] * 5 : [[1], [3], [5], [7], [9]], results
  end

  test "ranks that disagree all raise, and can go on" do
    last = rank == ranks - 1
    { /DFloat\[2\].*DFloat\[3\]|DFloat\[3\].*DFloat\[2\]/ => -> { world.all_reduce(DFloat.ones(last ? 3 : 2)) },
      /Int32/ => -> { world.all_gather((last ? Int32 : SFloat).ones(2)) },
      /\(max\)/ => -> { world.all_reduce(1, last ? :max : :sum) },
      /barrier/ => -> { last ? world.barrier : world.broadcast(1) },
      /from rank 1/ => -> { world.broadcast(1, root: last ? 1 : 0) },
      /other keys/ => -> { world.all_reduce(last ? { a: 1, b: 2 } : { b: 2, a: 1 }) },
      /\[8\]/ => -> { world.shard(DFloat.ones(last ? 8 : 9)) } }.each do |cause, call|
      assert_error(DistributedError, cause, &call)
    end
    assert_equal ranks, world.all_reduce(1)
  end

  test "so do two that both send, or expect another shape" do
    return if rank > 1

    assert_error(DistributedError, /from rank 0 to rank 1/) { world.send_to(1 - rank, 5) }
    assert_error(DistributedError, /DFloat\[3\]/) do
      rank.zero? ? world.send_to(1, DFloat.ones(3)) : world.receive_from(0, like: DFloat.ones(2))
    end
    assert_raises(DistributedError) { rank.zero? ? world.send_to(1, [1, 2]) : world.receive_from(0) }
  end

  test "one rank's failure reaches the others" do
    error = assert_raises(Error) { world.all_reduce(rank.zero? ? DFloat.new(2) : DFloat.ones(2)) }

    assert_instance_of rank.zero? ? UnallocatedError : DistributedError, error
    assert_match(/rank 0 has failed/, error.message) unless rank.zero?
    assert_error(NArray::ShapeError, /does not divide among #{ranks} ranks/) { world.all_to_all(DFloat.ones(7)) }
  end

  test "ranks that go back through different collectives raise" do
    gradient = Curium.grad { |x| [world.all_reduce(x), world.all_reduce(x * 2)][rank % 2].sum }

    assert_error(DistributedError, /the gradient of all_reduce/) { gradient.call(DFloat[1]) }
  end
end
