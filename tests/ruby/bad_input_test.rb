# frozen_string_literal: true

require_relative "test_helper"

# No call here reads its result, so the error has to come from the call itself.
class BadInputTest < CuriumTest
  CALLS = {
    "shapes that do not match" => [
      [NArray::ShapeError, /add.*\[2,3\] and \[2\].*3 != 2/, ->(a) { a + Int32[1, 2] }],
      [NArray::ShapeError, /\[2,3\] and \[3,2\]/, ->(a) { a.inplace * a.transpose }],
      [NArray::ShapeError, /\[3,2\].*\[2,3\]/, ->(a) { a.store(a.transpose) }],
      [NArray::ShapeError, /\[2,3\].*\[3\]/, ->(a) { a[0, true] = a }],
      [NArray::ShapeError, /where.*\[2\].*\[2,3\]/, ->(a) { Curium.where(Bit[1, 0], a, 0) }],
      [ArgumentError, /\[2,3\].*\[4,2\]/, ->(a) { a.reshape(4, 2) }]
    ],
    "an index out of range" => [
      [IndexError, /index 2 .*axis 0.*\[2,3\]/, ->(a) { a[2, 0] }],
      [IndexError, /index -4 .*axis 1.*\[2,3\]/, ->(a) { a[0, -4] }],
      [IndexError, /index 6 /, ->(a) { a[6] = 0 }],
      [RangeError, /index 3 .*axis 1/, ->(a) { a[true, 3] = 0 }],
      [RangeError, /1\.\.3 .*axis 1.*\[2,3\]/, ->(a) { a[0, 1..3] = 0 }],
      [RangeError, /#{2**64}/, ->(a) { a[2**64] }],
      [IndexError, /3 indices.*\[2,3\]/, ->(a) { a[0, 0, 0] }],
      [IndexError, /"first"/, ->(a) { a["first", 0] }]
    ],
    "an axis out of range" => [
      [NArray::DimensionError, /sum: axis 2 .*2-d/, ->(a) { a.sum(2) }],
      [NArray::DimensionError, /argmax: axis -3 /, ->(a) { a.argmax(axis: -3) }],
      [RangeError, /mean: axis 5 /, ->(a) { a.mean(0..5) }],
      [NArray::DimensionError, /sum: axis 0\.5 /, ->(a) { a.sum(0.5) }],
      [ArgumentError, /transpose: axis 2 /, ->(a) { a.transpose(0, 2) }],
      [NArray::DimensionError, /reverse: axis 2 /, ->(a) { a.reverse(2) }],
      [NArray::DimensionError, /expand_dims: axis 3 /, ->(a) { a.expand_dims(3) }],
      [ArgumentError, /\[0,0\]/, ->(a) { a.transpose(0, 0) }]
    ],
    "a size that overflows" => [
      [ArgumentError, /\[4294967296,4294967296\] is too large/, ->(_) { Int8.new(2**32, 2**32) }],
      [ArgumentError, /\[1073741824,1073741824\]/, ->(_) { Int8.zeros(2**30, 1) + Int8.zeros(2**30) }],
      [ArgumentError, /too large/, ->(a) { a.reshape(2**62, 2**62, 6) }],
      [RangeError, /#{2**70}/, ->(_) { DFloat.zeros(2**70) }],
      [ArgumentError, /\[2,-1\]/, ->(_) { DFloat.zeros(2, -1) }],
      [ArgumentError, /33 axes/, ->(_) { DFloat.new([1] * 33) }]
    ],
    "an integer zero divisor" => [
      [ZeroDivisionError, /divide.*Int32/, ->(a) { a / 0 }],
      [ZeroDivisionError, /divide/, ->(a) { a.inplace / [2, 1, 0] }],
      [ZeroDivisionError, /modulo/, ->(a) { a.inplace % (a - 6) }],
      [ZeroDivisionError, /divide/, ->(a) { 1 / (a - 1) }],
      [ZeroDivisionError, /reciprocal/, ->(a) { (a - 1).reciprocal }]
    ],
    "a value of the wrong kind" => [
      [TypeError, /"1"/, ->(a) { a.inplace * "1" }],
      [TypeError, /nil/, ->(a) { a + nil }],
      [TypeError, /seq.*Int32/, ->(a) { a.seq(a) }],
      [TypeError, /:x/, ->(a) { a.store([[0, 0, 0], [0, 0, :x]]) }],
      [TypeError, /bit_and.*DFloat/, ->(a) { a.inplace & 0.5 }],
      [RangeError, /#{2**40}.*Int32/, ->(a) { a.fill(2**40) }],
      [NArray::CastError, /DComplex to Int32/, ->(a) { a.store(DComplex[1i]) }]
    ]
  }.freeze

  CALLS.each do |fault, calls|
    on_each_device "#{fault} raises at the call, names the values and changes nothing" do
      calls.each do |error, message, call|
        array = Int32[[1, 2, 3], [4, 5, 6]]
        doubled = array * 2

        assert_error(error, message) { call[array] }
        assert_array Int32, [[1, 2, 3], [4, 5, 6]], array
        assert_array Int32, [[2, 4, 6], [8, 10, 12]], doubled
      end
    end
  end

  on_each_device "a complex index is refused", signatures: false do
    [SComplex, DComplex].each do |type|
      assert_error(TypeError, /an index cannot be complex/) { DFloat[1, 2].at(type[1e9]) }
      assert_error(TypeError, /an index cannot be complex/) { DFloat[1, 2][type[1e9]] }
    end
  end

  on_cpu "an error names the argument that is wrong", signatures: false do
    a = DFloat.ones(2, 2)
    {
      -> { a.diag(nil) } => "diag: the offset", -> { a.diff("1") } => "diff: the order",
      -> { a.rot90(nil) } => "rot90: the number", -> { DFloat.linspace(0, nil) } => "linspace: the last value",
      -> { DFloat.logspace(0, 1, "3") } => "logspace: the count",
      -> { NArray.vstack(a) } => "vstack: the parts", -> { a.transpose(nil) } => "nil is not an integer",
      -> { Bit[1, 0].diff } => "diff is not defined for Bit"
    }.each { |call, message| assert_error(TypeError, message, &call) }
    assert_error(ArgumentError, /rot90: .* pair/) { a.rot90(1, [0]) }
  end
end
