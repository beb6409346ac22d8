# frozen_string_literal: true

require_relative "test_helper"

# An operator takes a shorter way once it has seen its operands' types, which must change nothing.
class OperatorCallTest < CuriumTest
  on_cpu "the type that an operator remembers is the library's, whatever the numbers are", signatures: false do
    arrays = TYPES.map { _1[1, 1] }
    others = arrays + [2, 3, 2**40, -1, 2.0, 0.5]
    wrong = arrays.product(%i[+ / ** < &], others).select do |array, operator, other|
      results = Array.new(2) { array.public_send(operator, other) }
      results.any? { _1.class != _1.dup.class }
    rescue TypeError, NoMethodError, RangeError, NArray::CastError # such operands have no result
      false
    end

    assert_empty wrong
  end

  on_each_device "a repeated operator still minds errors, emptiness, inplace and scopes" do
    a = Int32[6, 8]
    2.times do
      assert_array Int32, [3, 4], a / Int32[2, 2]
      assert_raises(ZeroDivisionError) { a / Int32[2, 0] }
      assert_raises(NArray::ShapeError) { a / Int32[1, 2, 3] }
      assert_equal [0, 0], (a / Int32.new(0, 2)).shape
      assert_array Int32, [3, 4], a.dup.tap { _1.inplace / 2 }
      assert_array Int32, [3, 4], Int32[2, 2].tap { a / _1.inplace }
      leaked = nil
      Curium.scope { (leaked = a / 2).size }
      assert_raises(UnallocatedError) { leaked.to_a }
    end
  end
end
