# frozen_string_literal: true

require_relative "../test_helper"

class ReductionKernelTest < CuriumTest
  NORM = ReductionKernel.new("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0", "norm")
  DOT = ReductionKernel.new("T x, T w", "T y", "x * w", "a + b", "y = a", 0)

  on_gpu "it reduces every axis to a number, or the ones that are named" do
    x = SFloat[[3, 4], [12, 0]]

    assert_in_delta 13, NORM.call(x)
    assert_array SFloat, [5, 12], NORM.call(x, axis: -1)
    assert_array SFloat, [[13]], NORM.call(x, axis: [0, 1], keepdims: true)
  end

  on_gpu "it agrees with sum for long and short axes in any layout" do
    base = (Int64.new(301, 1003).seq % 17).evaluate
    [base, base.transpose].product([0, 1, nil]) do |view, axis|
      weights = Int64.new(view.shape.last).seq

      assert_equal (view * weights).sum(axis:), DOT.call(view, weights, axis:)
    end
  end

  on_gpu "a state may be of another type, and knows positions and the count" do
    mean = ReductionKernel.new("T x", "float32 y", "x", "a + b", "y = a / _count", "0", reduce_type: "double")
    last_peak = ReductionKernel.new("T x", "int32 at", "Peak{x, int(i), 0}",
                                    "a.x > b.x || (a.x == b.x && a.at > b.at) ? a : b",
                                    "at = a.at", "Peak{-INFINITY, -1, 0}",
                                    reduce_type: "Peak", preamble: "struct Peak { float x; int at; int spare; };")

    assert_in_delta 200, mean.call(UInt8.new(100_000).fill(200))
    assert_array Int32, [2, 0], last_peak.call(SFloat[[5, 1, 5], [9, 1, 2]], axis: 1)
    assert_equal 4, last_peak.call(SFloat[[5, 1, 9], [9, 1, 2]].transpose)
  end

  on_gpu "complex and half types work, and pending inputs are computed in its one kernel" do
    x = HFloat.ones(4096).evaluate

    assert_equal(-1 + 2i, DOT.call(DComplex[1i, 2], 1i))
    assert_equal 1, growth { assert_in_delta 8192, DOT.call(x + 1, x) }[:launches]
  end

  on_gpu "a compile error names the part that has it" do
    assert_error(CompileError, /sum \(reduce\)\(1\).*"c" is undefined/) do
      ReductionKernel.new("T x", "T y", "x", "a + c", "y = a", "0", "sum").call(DFloat[1])
    end
    assert_error(CompileError, /16 bytes at most/) do
      ReductionKernel.new("T x", "T y", "{}", "a", "", "", reduce_type: "Big",
                                                           preamble: "struct Big { double x[3]; };").call(DFloat[1])
    end
  end

  on_each_device "bad arguments are refused" do
    assert_error(ArgumentError, /norm takes 1 arguments, not 2/) { NORM.call(DFloat[1], DFloat[1]) }
    assert_error(ArgumentError, /needs an array/) { NORM.call(1.0) }
    assert_error(NArray::DimensionError, /norm/) { NORM.call(DFloat[1], axis: 1) }
    assert_error(NArray::ShapeError, /empty/) { NORM.call(DFloat.new(0)) }
    assert_error(ArgumentError, /one output/) { ReductionKernel.new("T x", "T y, T z", "x", "a", "", "0") }
  end

  on_cpu "it says that it needs a GPU" do
    assert_error(DeviceError, /norm is CUDA C\+\+, which runs on a GPU/) { NORM.call(DFloat[1]) }
  end
end
