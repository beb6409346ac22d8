# frozen_string_literal: true

require "tmpdir"
require_relative "../test_helper"

class DotTest < CuriumTest
  SHAPES = {
    [[3, 4], [4, 5]] => [3, 5], [[3, 4], [4]] => [3], [[4], [4, 5]] => [5], [[1, 4], [4, 1]] => [1, 1],
    [[3, 1], [1, 5]] => [3, 5], [[2, 3, 4], [4, 5]] => [2, 3, 5], [[3, 4], [2, 4, 5]] => [2, 3, 5],
    [[2, 3, 4], [4]] => [2, 3], [[4], [2, 4, 5]] => [2, 5], [[2, 1, 4], [4, 5]] => [2, 1, 5],
    [[2, 3, 3, 4], [2, 3, 4, 5]] => [2, 3, 3, 5], [[3, 1, 3, 4], [2, 4, 5]] => [3, 2, 3, 5],
    [[2, 1, 2, 3, 4], [3, 1, 4, 5]] => [2, 3, 2, 3, 5], [[2, 1, 4], [4]] => [2, 1]
  }.freeze

  # Each gives a view that has the shape it is asked for.
  LAYOUTS = [
    ->(shape, make) { make[shape] },
    ->(shape, make) { make[shape.reverse].transpose },
    ->(shape, make) { make[shape.map { _1 + 2 }][*shape.map { 1.._1 }] },
    ->(shape, make) { make[shape.map { _1 + 1 }.reverse].transpose[*shape.map { 1.. }] },
    ->(shape, make) { make[shape.map { _1 * 2 }][*shape.map { (0..).step(2) }] },
    ->(shape, make) { make[shape].reverse(0) }
  ].freeze

  def setup = @random = Random.new(1)

  # Small whole numbers, whose products and sums every type holds exactly.
  def sample(type, shape)
    numbers = Array.new(shape.reduce(1, :*)) do
      COMPLEXES.include?(type) ? Complex(@random.rand(4), @random.rand(4)) : @random.rand(4)
    end
    type.cast(numbers).reshape(*shape).evaluate
  end

  def product_of(a, b)
    return drop_last_axis(product_of(a, b.map { [_1] })) unless b.first.is_a?(Array)

    ranks = [a, b].map { NArray.array_shape(_1).size }
    return b.transpose.map { |column| a.zip(column).sum { |x, y| x * y } } if ranks == [1, 2]
    return a.map { product_of(_1, b) } if ranks[0] > ranks[1] || ranks == [2, 2]
    return b.map { product_of(a, _1) } if ranks[0] < ranks[1]

    Array.new([a.size, b.size].max) { product_of(a[_1 % a.size], b[_1 % b.size]) }
  end

  def drop_last_axis(rows) = rows.first.is_a?(Array) ? rows.map { drop_last_axis(_1) } : rows.first

  def assert_product(a, b) = assert_array(a.class, product_of(a.to_a, b.to_a), a.dot(b))

  on_each_device "every rank, for each way of computing", signatures: false do
    [Int32, HFloat, SFloat, DComplex].product(SHAPES.to_a) do |type, ((left, right), shape)|
      a = sample(type, left)
      b = sample(type, right)

      assert_equal shape, a.dot(b).shape
      assert_product a, b
    end
  end

  on_each_device "every type" do
    NUMBERS.each do |type|
      assert_product sample(type, [3, 4]), sample(type, [4, 2])
      assert_product sample(type, [3, 4]), sample(type, [4])
      assert_equal 11, type[1, 2].dot(type[3, 4])
    end
    assert_equal Complex(-1, 0), DComplex[Complex::I].dot([Complex::I])
  end

  on_each_device "every layout of both operands", signatures: false do
    make = ->(shape) { sample(DFloat, shape) }
    SHAPES.keys.values_at(0, 1, 2, 5, 8, 9, 11).product(LAYOUTS, LAYOUTS) do |(left, right), first, second|
      assert_product first[left, make], second[right, make]
    end
  end

  on_each_device "operands that are pending, or that strides cannot express" do
    assert_product DFloat.new(3, 4).seq + 1, DFloat.ones(4, 2)
    assert_product sample(DFloat, [3, 4]), sample(DFloat, [2, 2]).transpose.flatten
    assert_product sample(DFloat, [3, 4])[[2, 0, 2], true], sample(DFloat, [4, 2])
  end

  on_each_device "operands that are broadcast views" do
    assert_product sample(DFloat, [4]).broadcast_to([3, 4]), sample(DFloat, [4, 1]).broadcast_to([4, 2])
    assert_product sample(DFloat, [3, 4]).broadcast_to([2, 3, 4]), sample(DFloat, [4, 2])
  end

  on_each_device "BLAS takes transposed, sliced and stacked operands in one call, with no copy" do
    a = sample(SFloat, [6, 8, 8])
    pairs = [[a[0, false], a[1, false].transpose], [a[0, 1..4, 2..5], a[1, 0..3, 0]], [a, a.transpose(0, 2, 1)],
             [a, a[0, false]], [a[0, false], a[(0..).step(2), false]]]
    pairs.each do |left, right|
      result = nil
      counts = growth { result = left.dot(right).evaluate }

      assert_equal [1, 4 * result.size], counts.values_at(:launches, :allocated_bytes)
    end
  end

  on_each_device "an inner product fuses with what makes its operands" do
    x = DFloat.new(1000).seq.evaluate
    counts = growth { assert_equal 333_333_000, (x + 1).dot(x) }

    assert_equal 1, counts[:launches]
    assert_equal growth { x.sum }[:allocated_bytes], counts[:allocated_bytes]
  end

  on_each_device "large integer products wrap as their sums of terms do, in every layout", signatures: false do
    [Int8, UInt16, Int32, Int64].each do |type|
      a = type.cast((Int64.new(2, 261, 37).seq * 0x1234_5678_9abc_def1) >> 7).evaluate
      b = a[0, 3.., true].transpose
      expected = type.cast((a[true, true, true, :new] * b).sum(axis: 2))

      [a, a.swapaxes(1, 2).dup.swapaxes(1, 2)].product([b, b.dup]) do |left, right|
        assert_equal expected, left.dot(right)
      end
    end
  end

  on_each_device "types are promoted, integers wrap, and a Ruby operand has no width" do
    assert_array DFloat, [[2.5]], Int32[[1, 2]].dot(DFloat[[0.5], [1]])
    assert_array SFloat, [3, 7], HFloat[[1, 2], [3, 4]].dot(BFloat[1, 1])
    assert_array DFloat, [1, 3], DFloat[[1, 2], [3, 4]].dot(Bit[1, 0])
    assert_array Int8, [52], Int8[[100, 2]].dot([3, 4])
    assert_equal (2**62) + 1, Int64[2**31, 1].dot([2**31, 1])
    assert_equal 11.5, Int32[1, 2].dot([3.5, 4])
  end

  on_each_device "as in Numo, a number or a summed axis of length 1 is repeated" do
    matrix = DFloat[[3, 4], [5, 6]]

    assert_array DFloat, [14, 22], matrix.dot(2)
    assert_array DFloat, [16, 20], DFloat.cast(2).dot(matrix)
    assert_array DFloat, [[16, 20], [8, 10]], DFloat[[2], [1]].dot(matrix)
    assert_equal 6, DFloat.cast(2).dot(3)
  end

  on_each_device "the half types are summed as SFloat, and SFloat keeps all its bits" do
    [HFloat, BFloat].each do |type|
      assert_array type, [[8192] * 2] * 2, type.ones(2, 8192).dot(type.ones(8192, 2))
      assert_equal 8192, type.ones(8192).dot(type.ones(8192))
    end
    fine = 1 + (2.0**-15)

    assert_equal [256 * fine], SFloat.new(256, 256).fill(fine).dot(SFloat.ones(256, 256)).to_a.flatten.uniq
  end

  on_each_device "an empty summed axis gives zeros, and an empty result launches nothing" do
    assert_array DFloat, [[0, 0], [0, 0]], DFloat.new(2, 0).dot(DFloat.new(0, 2))
    assert_equal 0, Int32.new(0).dot(Int32.new(0))
    counts = growth { assert_equal [0, 3], SFloat.new(0, 2).dot(SFloat.ones(2, 3)).evaluate.shape }

    assert_equal 0, counts[:launches]
  end

  on_each_device "NaN spreads from the operands, and never from reused memory" do
    assert_array DFloat, [NAN, 3.0], DFloat[[NAN, 1], [1, 1]].dot(DFloat[0, 3])
    [[2], [2, 2]].each do |shape|
      b = DFloat.ones(shape).evaluate
      a = DFloat.ones(2, 2).evaluate
      DFloat.new(shape).fill(NAN).evaluate.free

      assert_equal [2], a.dot(b).to_a.flatten.uniq
    end
  end

  on_each_device "a product has the operands' values at the call" do
    [DFloat, Int32].each do |type|
      a = type[[1, 2], [3, 4]]
      product = a.dot(a)
      a.fill(0)

      assert_array type, [[7, 10], [15, 22]], product
    end
  end

  on_each_device "the bits repeat, wherever the operands lie and whether or not they were stored", signatures: false do
    [SFloat, DFloat, SComplex].product([[37, 203], [203]], [[203, 29], [203]]) do |type, left, right|
      results = Array.new(8) do |round|
        a, b = [left, right].map { NMath.sin(type.new(_1).seq) }
        [a, UInt8.zeros(16 * round), b].each(&:evaluate) if round.positive?
        type.cast(a.dot(b)).to_binary
      end

      assert_equal 1, results.uniq.size
    end
  end

  on_each_device "bad operands are refused" do
    a = DFloat.ones(2, 3)

    assert_error(NArray::ShapeError, "dot: shapes [2,3] and [2,3] do not align (3 != 2)") { a.dot(a) }
    assert_error(NArray::ShapeError, /\[3,2,2\] and \[2,2,2\]/) { Int8.ones(3, 2, 2).dot(Int8.ones(2, 2, 2)) }
    assert_error(ArgumentError, /too large/) { DFloat.ones(2**30, 2).dot(DFloat.ones(2, 2**30)) }
    assert_error(TypeError, /not defined for Bit/) { Bit[1].dot(Bit[1]) }
    assert_error(NArray::CastError, /cannot cast String/) { a.dot("x") }
    assert_error(UnallocatedError, /unallocated/) { a.dot(DFloat.new(3, 2)) }
  end

  on_gpu "operands on two devices are refused" do
    assert_error(DeviceError, /dot: one array is on cuda/) { DFloat[1].dot(DFloat[1].to("cpu")) }
  end

  on_each_device "two threads multiply at once", signatures: false do
    device = Curium.device
    threads = [1, 2].map do |value|
      Thread.new do
        a = Curium.with_device(device) { DFloat.new(200, 200).fill(value) }
        Array.new(5) { a.dot(a).sum }.uniq
      end
    end

    assert_equal [[8e6], [3.2e7]], threads.map(&:value)
  end

  on_cpu "without OpenBLAS, the error names its package, and fused products still work", signatures: false do
    Dir.mktmpdir do |folder|
      File.write("#{folder}/libopenblas.so.0", "")

      assert_match(/install OpenBLAS .*libopenblas0-pthread.*\n2.0\n/, output_of(<<~RUBY, "LD_LIBRARY_PATH" => folder))
        begin DFloat.ones(2, 2).dot(DFloat.ones(2, 2)); rescue DeviceError; puts $!.message; end
        p DFloat.ones(2).dot(DFloat.ones(2))
      RUBY
    end
  end

  on_cpu "a fork in the middle of a product leaves both processes able to multiply", signatures: false do
    assert_equal "[true]\n", output_of(<<~RUBY, "OPENBLAS_NUM_THREADS" => "2")
      a = DFloat.ones(300, 300)
      right = -> { a.dot(a).sum == 300**3 }
      right.call
      busy = Thread.new { right.call or abort "wrong in the parent" until @done }
      children = Array.new(8) { sleep 0.003; Process.wait2(fork { exit!(right.call) }).last.success? }
      @done = true
      busy.join
      p children.uniq
    RUBY
  end
end
