# frozen_string_literal: true

require_relative "../support/numpy_test_case"

class HabitsFromNumPyTest < NumPyTestCase
  on_each_device "puts and interpolation show the values" do
    a = Int32[[1, 2], [3, 4]]
    assert_output("#{a.inspect}\n") { puts a }
    assert_equal "Curium::DFloat#shape=[2]\n[0.5, 1]", DFloat[0.5, 1].to_s
  end

  on_each_device "JSON has the elements" do
    assert_equal '{"w":[[1,3],[2,4]],"b":0.5,"none":[]}',
                 JSON.generate(w: Int8[[1, 2], [3, 4]].transpose, b: DFloat.cast(0.5), none: Bit.zeros(0))
    assert_equal JSON.pretty_generate([[1.5]]), JSON.pretty_generate([SFloat[1.5]])
    assert_raises(JSON::GeneratorError) { DFloat[NAN].to_json }
    assert_equal "[NaN]", JSON.generate(DFloat[NAN], allow_nan: true)
  end

  on_cpu("to_json loads json", signatures: false) { assert_equal "[1,0]", output_of("print Bit[1, 0].to_json") }

  on_each_device "reshape takes -1 for whatever is left" do
    a = Int32.new(6).seq
    assert_equal [[2, 3], [6], [3, 1, 2], [1, 6]],
                 [a.reshape(2, -1), a.reshape(-1), a.reshape([3, -1, 2]), a.reshape!(-1, 6)].map(&:shape)
    assert_error(ArgumentError, /more than one length open/) { a.reshape(-1, -1) }
    assert_error(ArgumentError, /negative length/) { a.reshape(-2, 3) }
    assert_error(ArgumentError, /do not fit shape \[4,-1\]/) { a.reshape(4, -1) }
  end

  on_each_device "a mask counts as 0 and 1 on either side of an operator", signatures: false do
    m = Bit[[1, 0, 1], [0, 0, 1]]
    [3, 1, -300, 2**40, 0.5, [2, 3, 4], *spread_of(NUMBERS).map { _1[2, 3, 4] }].product(%i[+ - *]) do |x, operator|
      other = x.is_a?(Array) ? Int32.cast(x) : x
      assert_as_numpy "[m #{operator} x, x #{operator} m]", [m.send(operator, x), other.send(operator, m)], m:, x:
    end
  end

  on_each_device "the arithmetic of masks has the other operand's type, or else Int32" do
    m = Bit[1, 0]
    assert_equal [[2, 0], [0, 1], [-1, 0], [1, 0], [2, 1], [0, 0], [1, 0]].map { [Int32, _1] },
                 ([m + m, 1 - m, -m, m**2, 2**m, m / 2, m % 2].map { [_1.class, _1.to_a] })
    assert_equal [HFloat, DFloat, DComplex, UInt8], [m * HFloat[2], m / 2.0, 1i * m, m + UInt8[1]].map(&:class)
    assert_array Bit, [1, 0], m.tap { _1.inplace + 1 }
    assert_raises(ZeroDivisionError) { 1 / m }
  end

  on_each_device "a mask has a sum" do
    m = Bit[[1, 0, 1], [0, 0, 1]]
    assert_equal [3, [1, 0, 2], 0], [m.sum, m.sum(axis: 0).to_a, Bit.zeros(0).sum]
    assert_array SFloat, [2, 1], m.sum(1, dtype: SFloat)
  end

  on_each_device "evaluate finds the arrays in Arrays and Hashes" do
    x = DFloat[1, 2]
    tree = { layers: [{ w: x + 1 }, { w: x * 3 }], step: 7 }
    tree[:self] = tree
    assert_same tree, Curium.evaluate(tree, [x - 1], x).first
    assert_equal 0, growth { assert_equal [[2, 3], [3, 6]], (tree[:layers].map { _1[:w].to_a }) }[:launches]
  end

  on_cpu "evaluate refuses what can hold no array", signatures: false do
    assert_error(TypeError, /not NilClass; they may be in Arrays and Hashes/) { Curium.evaluate([DFloat[1]], nil) }
  end
end
