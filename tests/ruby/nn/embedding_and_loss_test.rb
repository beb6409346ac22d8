# frozen_string_literal: true

require_relative "../support/network_test_case"

class EmbeddingAndLossTest < NetworkTestCase
  on_each_device "embedding takes indices of any shape" do
    weight = SFloat.new(4, 2).seq

    assert_array SFloat, [[[6, 7], [0, 1]], [[6, 7], [2, 3]]], NN.embedding(UInt8[[3, 0], [3, 1]], weight)
    assert_array SFloat, [[3, 2]], NN.embedding([2], weight.reverse)
    assert_array SFloat, [4, 5], NN.embedding(2, weight)
    assert_equal [0, 2], NN.embedding([], weight).shape
  end

  on_each_device "its gradient adds up repeats, in a small table or a large one" do
    [4, 30].each { |rows| assert_derivatives(spread(rows, 2)) { NN.embedding([[3, 1], [3, 0]], _1) } }
    assert_each_type(spread(5000, 8)) { NN.embedding(Int32.new(2000).seq % 3 * 2499, _1) }
    padded = Curium.grad { NN.embedding([0, 1, 1], _1, padding_idx: -1).sum }

    assert_array SFloat, [[1], [0]], padded.call(SFloat.ones(2, 1))
  end

  on_each_device "a bad index or class raises, in a compiled function too" do
    weight = SFloat.ones(3, 3)
    { "embedding: index" => -> { NN.embedding(_1, weight).sum },
      "cross_entropy: class" => -> { NN.cross_entropy(weight, _1) } }.each do |start, use|
      compiled = Curium.compile(&use).tap { |function| 2.times { function.call(Int32[0, 1, 2]) } }
      [use, compiled].product([-1, 3]) do |function, bad|
        assert_error(IndexError, "#{start} #{bad} is out of range; there are 3") do
          function.call(Int32[0, bad, 2]).then { Curium.synchronize }
        end
      end
    end
  end

  def losses_of(logits, classes)
    classes.each_with_index.map { |own, row| Math.log(NMath.exp(logits[row, true]).sum) - logits[row, own] }
  end

  on_each_device "cross_entropy's mean, sum and single losses" do
    logits = spread(3, 4) * 3
    losses = losses_of(logits, [2, 0, 3])

    assert_near losses, NN.cross_entropy(logits, [2, 0, 3], reduction: :none)
    assert_in_delta losses.sum, NN.cross_entropy(logits, UInt8[2, 0, 3], reduction: "sum"), 1e-12
    assert_in_delta losses.sum / 3, NN.cross_entropy(logits.transpose[:new, false], [[2, 0, 3]]), 1e-12
    assert_in_delta losses[0], NN.cross_entropy(logits[0, true], 2), 1e-12
  end

  on_each_device "weights, ignored classes, smoothing and probabilities" do
    logits = spread(3, 4) * 3
    first, _, last = losses_of(logits, [2, 0, 3])
    smoothed = (DFloat.eye(4)[[2, 0, 3], true] * 0.8) + 0.05

    assert_in_delta ((3 * first) + (4 * last)) / 7, NN.cross_entropy(logits, [2, -100, 3], DFloat[1, 2, 3, 4]), 1e-12
    assert_near [first, 0, last], NN.cross_entropy(logits, [2, 0, 3], ignore_index: 0, reduction: :none)
    [[[2, 0, 3], 0.2], [smoothed, 0]].each do |targets, label_smoothing|
      assert_in_delta(-smoothed.mulsum(NN.log_softmax(logits)) / 3,
                      NN.cross_entropy(logits, targets, label_smoothing:), 1e-12)
    end
  end

  on_each_device "its derivatives and types" do
    arrays = [spread(3, 4), spread(4, within: 1.0..2.0), spread(3, 4, within: 0.0..1.0)]
    assert_derivatives(*arrays) do |logits, weight, shares|
      [NN.cross_entropy(logits, [1, 1, 3]), NN.cross_entropy(logits, [0, -100, 2], weight, label_smoothing: 0.1),
       NN.cross_entropy(logits, shares, weight, reduction: :none)]
    end
    assert_each_type(spread(6, 5001) * 20) { NN.cross_entropy(_1, [0, 5000, 7, 7, 1, 2], reduction: :none) }
  end

  on_each_device "extreme logits, and a mean that is not rounded to a half type" do
    assert_array SFloat, [0, 2**99],
                 NN.cross_entropy(SFloat[[2**99, -INFINITY], [2**99, 0]], [0, 1], reduction: :none)
    assert_equal 0, NN.cross_entropy(SFloat[[1, -INFINITY]], SFloat[[1, 0]])
    assert_in_delta Math.log(3), NN.cross_entropy(BFloat.zeros(1000, 3), Int32.zeros(1000)), 1e-6
    assert_predicate NN.cross_entropy(SFloat.zeros(0, 3), []), :nan?
  end

  test "bad arguments are named" do
    x = SFloat.ones(2, 3)

    assert_error(NArray::ShapeError, "differ in length") { NN.embedding([[0, 0], [0]], x) }
    assert_error(TypeError, "embedding: each index must be an integer, not SFloat") { NN.embedding(x, x) }
    assert_error(NArray::ShapeError, "need classes of shape [2], not [3]") { NN.cross_entropy(x, [0, 0, 0]) }
    assert_error(NArray::ShapeError, "cast classes to an integer type") { NN.cross_entropy(x, SFloat[0, 1]) }
    assert_error(ArgumentError, "the reduction must be one of") { NN.cross_entropy(x, [0, 0], reduction: :max) }
  end
end
