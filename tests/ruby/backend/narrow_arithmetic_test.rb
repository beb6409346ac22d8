# frozen_string_literal: true

require_relative "../test_helper"

# A GPU adds, multiplies and compares narrow elements a word at a time, and divides them as floats. It is quick enough
# to try every pair.
class NarrowArithmeticTest < CuriumTest
  [Int8, UInt8, Int16, UInt16].each do |type|
    on_gpu "every pair of #{type} gives the low bits of what Int64 does", signatures: false do
      column, row = every_pair(type)
      divisors = row[true, 1..]
      { "+": row, "-": row, "*": row, "/": divisors, "%": divisors }.each do |operator, second|
        expected = type.cast(Int64.cast(column).send(operator, Int64.cast(second)))

        assert_equal 0, differences(column.send(operator, second), expected), operator
      end
    end
  end

  [Int8, UInt8].each do |type|
    on_gpu "every pair of #{type} compares as on the CPU", signatures: false do
      column, row = every_pair(type)
      %i[eq ne < <= > >=].each do |operator|
        expected = column.to("cpu").send(operator, row.to("cpu"))

        assert_equal expected.count_true(axis: 1).to_a, column.send(operator, row).count_true(axis: 1).to_a, operator
        assert_equal expected, column.send(operator, row).to("cpu"), operator
      end
    end
  end

  on_gpu "every pair of HFloat is rounded as it would be from SFloat", signatures: false do
    column, row = every_pair(HFloat)
    %i[+ - *].each do |operator|
      expected = HFloat.cast(SFloat.cast(column).send(operator, SFloat.cast(row)))

      assert_equal 0, differences(column.send(operator, row), expected), operator
    end
  end

  [Int8, UInt8, Int16, UInt16, HFloat].each do |type|
    on_gpu "a chain of #{type} with numbers is as on the CPU, at a pack's edges too", signatures: false do
      values = every_value(type)
      chain = ->(x) { ((((x[1..] * 3) - x[0..-2]).square + 7).abs * x[1..]) - 1 }

      assert_equal 0, differences(chain.call(values).to("cpu"), chain.call(values.to("cpu")))
    end
  end

  private

  def every_value(type)
    unsigned = type::ELEMENT_BYTE_SIZE == 1 ? UInt8 : UInt16
    type.from_binary(unsigned.new(unsigned::MAX + 1).seq.to_binary)
  end

  def every_pair(type)
    values = every_value(type)
    [values[true, :new], values[:new, true]]
  end

  def differences(actual, expected)
    same = actual.eq(expected)
    same = (same & ~(actual.signbit ^ expected.signbit)) | (actual.isnan & expected.isnan) if actual.is_a?(HFloat)
    same.count_false
  end
end
