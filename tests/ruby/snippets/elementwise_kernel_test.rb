# frozen_string_literal: true

require_relative "../test_helper"

class ElementwiseKernelTest < CuriumTest
  SQUARED_ERROR = ElementwiseKernel.new("T x, T y", "T z", "z = (x - y) * (x - y)", "squared_error")

  on_gpu "it broadcasts arrays and numbers, and gives a letter the promoted type" do
    assert_array SFloat, [[0, 0, 0], [9, 9, 9]], SQUARED_ERROR.call(SFloat.new(2, 3).seq, Int8[0, 1, 2])
    assert_array Int32, [25, 16], SQUARED_ERROR.call(Int32[0, 1], 5)
    assert_array DFloat, [0.25, 0.25], SQUARED_ERROR.call(Int32[0, 1], 0.5)
  end

  on_gpu "every kind of element is computed in its own way" do
    [UInt8, Int64, HFloat, BFloat, DFloat].each { assert_array _1, [4, 9], SQUARED_ERROR.call(_1[3, 5], _1[1, 2]) }
    assert_array SComplex, [2i], SQUARED_ERROR.call(SComplex[2 + 1i], 1)
    assert_array Bit, [0, 1], ElementwiseKernel.new("bool p, Bit q", "bool r", "r = p && q").call(Bit[0, 1], true)
    parts = ElementwiseKernel.new("T z", "float64 a, T w", "a = abs(z) + z.imag(); w = conj(z) * 2 + exp(T(0))")

    assert_equal [[9], [7 - 8i]], parts.call(DComplex[3 + 4i]).map(&:to_a)
  end

  on_gpu "it agrees with array code for odd sizes and views of any layout" do
    base = SFloat.new(67, 45).rand.evaluate
    [base, base.transpose, base[1.., 3..], base[(0..).step(2), :reverse], base[[5, 5, 0], true],
     base.flatten[1..]].each do |view|
      assert_equal ((view - 0.5)**2).to_a, SQUARED_ERROR.call(view, 0.5).to_a
    end
  end

  on_gpu "pending inputs are computed in its one kernel, which is compiled once for any size and number" do
    x = SFloat.new(4096).seq.evaluate
    SQUARED_ERROR.call(NMath.sqrt(x) + 1, 1)
    counts = growth { [2048, 4096].each { SQUARED_ERROR.call(NMath.sqrt(x[0..._1]) + _1, _1) } }

    assert_equal({ launches: 2, compiles: 0, allocated_bytes: 4 * 6144 },
                 counts.slice(:launches, :compiles, :allocated_bytes))
  end

  on_gpu "a given output is read and written through the barrier" do
    accumulate = ElementwiseKernel.new("T x", "T total", "total += x")
    totals = DFloat.new(2, 3).seq.evaluate
    earlier = totals * 10

    assert_same totals, accumulate.call(DFloat[1, 2, 3], totals)
    accumulate.call(100, totals[true, 1])
    accumulate.call(1000, totals[1, 1..])

    assert_array DFloat, [[1, 103, 5], [4, 1106, 1008]], totals
    assert_array DFloat, [[0, 10, 20], [30, 40, 50]], earlier
    assert_array DFloat, [1, 2], accumulate.call(DFloat[1, 2])
  end

  on_gpu "an input that overlaps an output is read as it was" do
    copy = ElementwiseKernel.new("T x", "T y", "y = x + 1")
    reverse = ElementwiseKernel.new("raw T x", "T y", "y = x[_ind.size() - 1 - i]")
    a, b, c = Array.new(3) { Int32.new(100_000).seq.evaluate }
    copy.call(a[...-1], a[1..])
    reverse.call(b, b)

    assert_equal 0, growth { copy.call(c, c) }[:copied_bytes]
    assert_equal [[*0...100_000], [*0...100_000].reverse, [*1..100_000]], [a, b, c].map(&:to_a)
  end

  on_gpu "raw arrays are indexed by the code, once for each element" do
    histogram = ElementwiseKernel.new("int32 bin", "raw uint64 counts", "atomicAdd(&counts[bin % counts.size()], 1)")
    halves = ElementwiseKernel.new("raw T x", "raw T y", "if (i == 1) continue; y[i] = x[i] / 2")

    assert_array UInt64, [334, 334, 333], histogram.call(Int32.new(1001).seq, UInt64.zeros(3))
    assert_array HFloat, [0.5, 0, 1.5], halves.call(HFloat[1, 2, 3, 4], size: 3)
  end

  on_gpu "it takes a preamble, and needs no input" do
    kernel = ElementwiseKernel.new("", "int64 n", "n = triangle(i)",
                                   preamble: "__device__ long triangle(long k) { return k * (k + 1) / 2; }")

    assert_array Int64, [0, 1, 3, 6], kernel.call(size: 4)
  end

  on_gpu "a compile error has the user's line, and changes no output" do
    output = DFloat[7]
    kernel = ElementwiseKernel.new("T x", "T y", "y = x;\ny += missing;", "broken")

    assert_error(CompileError, /broken \(operation\)\(2\).*"missing" is undefined/) { kernel.call(1, output) }
    assert_array DFloat, [7], output
  end

  on_gpu "arrays on two devices are refused" do
    assert_error(DeviceError, /squared_error.*to\(/) { SQUARED_ERROR.call(DFloat[1], DFloat[1].to("cpu")) }
  end

  on_cpu "it says that it needs a GPU" do
    assert_error(DeviceError, /squared_error is CUDA C\+\+, which runs on a GPU/) { SQUARED_ERROR.call(DFloat[1], 1) }
  end

  on_each_device "an empty array gives an empty one" do
    assert_equal [0, 3], SQUARED_ERROR.call(SFloat.new(0, 3), 1).shape
  end

  on_each_device "arguments that do not fit are refused by name", signatures: false do
    typed = ElementwiseKernel.new("float32 x, int8 n, raw T table", "T y", "y = x", "typed")
    x = SFloat[1, 2]
    {
      [x, 1] => [ArgumentError, /typed takes 3 arguments, or 4 with its outputs, not 2/],
      [DFloat[1], 1, x] => [TypeError, /x is SFloat, but the array is DFloat/],
      [x, 1.5, x] => [TypeError, /n is Int8, which cannot hold a real/],
      [x, 300, x] => [RangeError, /n is Int8, which cannot hold 300/],
      [x, 1, 2] => [TypeError, /table must be an array/],
      [x, 1, x, Int8[1, 2]] => [TypeError, /table is Int8, but the array is SFloat/],
      [x, Int8[1, 2, 3], x] => [NArray::ShapeError, /typed.*\[2\].*\[3\]/],
      [x, 1, x, SFloat[1]] => [NArray::ShapeError, /output y has shape \[1\], not \[2\]/],
      [x, 1, x, x.dup.freeze] => [FrozenError, /frozen/],
      [1, 1, x] => [ArgumentError, /pass a size/],
      [x, "1", x] => [TypeError, /neither a number nor an array/]
    }.each { |arguments, (error, message)| assert_error(error, message) { typed.call(*arguments) } }
    assert_error(NArray::ShapeError, /size is 3/) { typed.call(x, 1, x, size: 3) }
    assert_error(ArgumentError, /must be a count/) { typed.call(x, 1, x, size: -1) }
  end

  test "a definition that cannot be read is refused" do
    {
      ["x", "T y"] => /"x" is no parameter/, ["T x,", "T y"] => /"" is no parameter/,
      ["real x", "T y"] => /the type "real"/,
      ["T x", "T x"] => /two parameters are named x/, ["T i", "T y"] => /named i/, ["T x", " "] => /needs an output/,
      ["T x;", "T y"] => /no parameter/, [Array.new(33) { "T x#{_1}" }.join(","), "T y"] => /32 parameters at most/
    }.each { |lists, message| assert_error(ArgumentError, message) { ElementwiseKernel.new(*lists, "") } }
    assert_error(ArgumentError, /name must be/) { ElementwiseKernel.new("T x", "T y", "", "a\"\n#error") }
    assert_error(ArgumentError, /no input has the type U/) { ElementwiseKernel.new("T x", "U y", "").call(DFloat[1]) }
  end
end
