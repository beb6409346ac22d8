# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/element_model"

class ElementTypesTest < CuriumTest
  on_each_device "every type gives back the elements that it was given" do
    TYPES.each { assert_array _1, ElementModel.samples(_1), _1.cast(ElementModel.samples(_1)) }
  end

  on_each_device "an element is read as the Ruby number of its kind" do
    { [Bit, *INTEGERS] => 1, FLOATS => 1.0, COMPLEXES => Complex(1.0, 0.0) }.each do |types, one|
      types.each { assert_operator one, :eql?, _1[0, 1][1], _1 }
    end
  end

  on_each_device "every type can be filled, and counted up" do
    NUMBERS.each do |type|
      assert_array type, [[0, 0], [0, 0]], type.zeros(2, 2)
      assert_array type, [1, 1, 1], type.ones([3])
      assert_array type, [[5, 7], [9, 11]], type.new(2, 2).seq(5, 2)
    end
    assert_array Bit, [1, 1], Bit.new(2).fill(true)
  end

  on_each_device "the widest integers keep every digit" do
    assert_equal (2**64) - 1, UInt64.new(2).fill((2**64) - 1)[1]
    assert_equal [(2**62) + 1, (2**62) + 2], Int64.new(2).seq((2**62) + 1).to_a
    assert_equal [(2**53) + 2], (Int64[(2**53) + 1] + 1).to_a
  end

  on_each_device "two arrays are combined in the wider type" do
    [[Bit, UInt8, UInt8], [Int8, Int32, Int32], [Int8, UInt8, Int8], [Int8, UInt16, Int32], [Int8, UInt32, Int64],
     [Int16, UInt32, Int32], [Int64, UInt64, Int64], [Int64, HFloat, HFloat], [Int64, SFloat, SFloat],
     [HFloat, BFloat, SFloat], [SFloat, DFloat, DFloat], [SFloat, SComplex, SComplex],
     [DFloat, SComplex, DComplex]].each { |narrow, other, both| assert_array both, [3], other[2] + narrow[1] }
  end

  on_each_device "promotion is the same in both orders, and upcast foretells it" do
    NUMBERS.product(NUMBERS) do |left, right|
      assert_instance_of left.upcast(right), left.ones(1) * right.ones(1)
      assert_equal left.upcast(right), right.upcast(left)
    end
  end

  on_each_device "a number takes the array's type, unless it is of a wider kind" do
    assert_array Int8, [-128], Int8[127] + 1
    assert_array DFloat, [1.5], Int8[1] + 0.5
    assert_array DFloat, [1.5], UInt8[1] + 0.5r
    assert_array HFloat, [1.5], HFloat[1] + 0.5
    assert_array SComplex, [1 + 1i], SFloat[1] + 1i
    assert_array DComplex, [1 + 1i], Int32[1] + 1i
    assert_array DFloat, [2.0**80], DFloat[0] + (2**80)
  end

  on_each_device "a number may stand on the left" do
    assert_array Int16, [9, 8], 10 - Int16[1, 2]
    assert_array SFloat, [0.5, 0.25], 1.0 / SFloat[2, 4]
    assert_array DFloat, [1.5], 0.5 + Int32[1]
    assert_array Int32, [8], 2**Int32[3]
    assert_array DComplex, [2i], 1i * DFloat[2]
    assert_array Bit, [0, 1], 2 < Int32[1, 3] # rubocop:disable Style/YodaCondition
  end

  test "a type has only the methods that make sense for it" do
    { Bit => %i[prod max <], Int32 => %i[isnan signbit real], DFloat => %i[& << imag],
      DComplex => %i[< % max] }.each { |type, names| assert_empty names & type.instance_methods, type }
  end

  on_each_device "a subclass makes arrays of its parent's elements" do
    assert_equal [0.0, 0.5], Class.new(SFloat).new(2).seq(0, 0.5).to_a
  end
end
