# frozen_string_literal: true

require_relative "../test_helper"

# Products, sorts, scans, FFTs and joins are nodes of the graph, as element-wise work is.
class PrimitivesTest < CuriumTest
  CALLS = {
    dot: ->(a) { a.dot(a.transpose) }, matmul: ->(a) { Linalg.matmul(a[:new, true, true], a) },
    sort: ->(a) { a.sort(axis: 0) }, argsort: ->(a) { a.argsort(1) }, median: ->(a) { a.median(axis: 1) },
    searchsorted: ->(a) { a[0, true].sort.searchsorted(a) }, cumsum: ->(a) { a.cumsum(axis: 1) },
    cumprod: ->(a) { a.cumprod(axis: 0, nan: true) }, percentile: ->(a) { a.percentile(30, axis: 0) },
    fft: ->(a) { FFT.fftn(a) }, irfft: ->(a) { FFT.irfftn(FFT.rfftn(a)) },
    concatenate: ->(a) { a.concatenate(a + 1) }, pad: ->(a) { a.pad(2) }, swap_byte: ->(a) { a.swap_byte }
  }.freeze

  CALLS.each do |name, call|
    on_each_device "#{name} runs nothing until it is read, and once however often" do
      a = matrix
      result = nil

      assert_equal [0, 0], growth { result = call.call(a * 2) }.values_at(:launches, :allocated_bytes)
      assert_operator growth { result.evaluate }[:launches], :>, 0
      assert_equal 0, growth { result.evaluate }[:launches]
    end

    on_each_device "#{name} has the bits of its call, whatever is written or freed later" do
      expected = call.call(matrix.transpose).to_binary
      [-> { _1[3, 5] = 7 }, -> { _1.inplace + 1 }, -> { _1[[1, 1], true] = 0 }, :data_pointer, :free].each do |change|
        a = matrix
        result = call.call(a.transpose)
        change.to_proc.call(a)

        assert_equal expected, result.to_binary
      end
    end
  end

  on_each_device "a product that nobody reads runs nothing, even when its operand is replaced" do
    a = matrix
    unread = a.dot(a) + 1

    assert_equal 1, growth { a.inplace * 2 }[:launches]
    assert_equal 2, growth { unread.evaluate }[:launches]
  end

  on_each_device "a call that a loop carries past a read starts at its next use" do
    a = matrix
    carried = a - a.dot(a)

    assert_equal 1, growth { a.sum }[:launches]
    assert_equal 1, growth { carried * 2 }[:launches]
  end

  on_each_device "a product with a bias is the library's pass and one kernel" do
    x, w = Array.new(2) { matrix }
    b = SFloat.ones(48).evaluate

    assert_equal 2, growth { NMath.tanh(x.dot(w) + b).evaluate }[:launches]
  end

  on_each_device "an operand that a call needs in memory is not computed again beside it" do
    a = matrix
    costly = NMath.exp(a)
    names = Curium.profile { costly + costly.dot(a) }.to_h[:kernels].map { _1[:name] }

    assert_equal 1, names.grep(/\bexp\(/).size
  end

  on_gpu "a product keeps the precision of its call" do
    a = SFloat.new(512, 512).rand.evaluate
    rounded, exact = [true, false].map { |allowed| Linalg.with_tf32(allowed) { a.dot(a).to_binary } }
    late_rounded = Linalg.with_tf32 { [a.dot(a)] }.first
    late_exact = a.dot(a)

    assert_equal [rounded, exact], [late_rounded.to_binary, Linalg.with_tf32 { late_exact.to_binary }]
    refute_equal exact, rounded if CUDA::Driver.cuDeviceGetAttribute(75, Curium.device.index) >= 8
  end

  on_each_device "errors belong to the call", signatures: false do
    a = matrix

    assert_error(NArray::ShapeError, /do not align/) { a.dot(a[0..2, true]) }
    assert_error(NArray::DimensionError, /axis 2/) { a.sort(axis: 2) }
    assert_error(UnallocatedError, /unallocated/) { a.concatenate(SFloat.new(1, 48)) }
    assert_error(LinalgError, /singular/) { Linalg.inv(SFloat.zeros(2, 2).dot(SFloat.ones(2, 2))) }
    assert_raises(Curium::OutOfMemoryError) { SFloat.ones(2**24, 2).dot(SFloat.ones(2, 2**24)) }
  end

  on_each_device "a chain of calls of any length fits a fiber's stack, and little memory", signatures: false do
    turn = DFloat[[0, 1], [1, 0]]
    chain = ->(&link) { Fiber.new { 5001.times.reduce(DFloat[[1, 2], [3, 4]]) { |x, _| link.call(x) }.to_a }.resume }

    assert_equal([[2, 1], [4, 3]], chain.call { _1.dot(turn) })
    assert_equal([[-2, -1], [-4, -3]], chain.call { -_1.dot(turn).cumsum(axis: 0).pad([[1, 0], [0, 0]]).diff(axis: 0) })
  end

  on_each_device "a join of thousands of pending parts takes a pass for each", signatures: false do
    parts = Array.new(3000) { Int32.new(2).fill(_1) + 1 }

    assert_equal 3000, growth { assert_equal 3000 * 3001, NArray.concatenate(parts).to_a.sum }[:launches]
  end

  on_each_device "small pending products do not keep their large operands alive", signatures: false do
    assert_equal "120\n", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "100M")
      v = SFloat.ones(1000).evaluate
      p Array.new(120) { SFloat.ones(1000, 1000).evaluate.dot(v) }.count { _1[0] == 1000 }
    RUBY
  end

  private

  def matrix = NMath.sin(SFloat.new(48, 48).seq).evaluate
end
