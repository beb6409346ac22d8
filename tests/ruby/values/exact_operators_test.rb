# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/exact_arithmetic"

# Every operator on the edges of every pair of types, and on Ruby's numbers and lists, against exact arithmetic.
class ExactOperatorsTest < CuriumTest
  # A double has so many digits that rounding its quotient again gives the right SFloat.
  on_each_device "a quotient is correctly rounded at every scale, and for tiny numerators", signatures: false do
    generator = Curium::Random::Generator.new(seed: 3)
    floats = ->(mask) { SFloat.from_binary((generator.integers(1 << 18, high: 2**32, dtype: UInt32) & mask).to_binary) }
    [0xFFFFFFFF, 0x9FFFFFFF, 0x81FFFFFF, 0x8000000F].product([0xFFFFFFFF, 0xFFF80000]) do |numerators, divisors|
      a, b = [numerators, divisors].map(&floats)
      found = a / b
      right = SFloat.cast(DFloat.cast(a) / b)

      assert_predicate (found.eq(right) & found.signbit.eq(right.signbit)) | (found.isnan & right.isnan), :all?
    end
  end

  WRAPPING = %i[+ - * & | ^].freeze

  on_each_device "arrays of any two types", signatures: false do
    pairs = if Curium.device.cpu?
              REALS.product(REALS)
            else
              [[Int8, UInt8], [UInt64, Int64], [Int64, DFloat],
               [HFloat, Int32]]
            end
    pairs.each do |left, right|
      a, b = [left, right].map { _1.cast(some(ExactArithmetic.edge_elements(_1), 14)) }
      ExactArithmetic::OPERATORS.each { check(_1, a[true, :new], b) }
    end
  end

  on_each_device "a Ruby number on either side", signatures: false do
    types = Curium.device.cpu? ? REALS : [UInt8, Int64, HFloat]
    numbers = Curium.device.cpu? ? ExactArithmetic.edge_numbers : [300, -129, 2**63, -(2**70) - 1, 0.1, 1e300]
    types.product(numbers, ExactArithmetic::OPERATORS) do |type, number, operator|
      array = type.cast(some(ExactArithmetic.edge_elements(type), 6))
      check(operator, array, number)
      check(operator, number, array) if number.respond_to?(operator) && !(operator in :<< | :>>) && Curium.device.cpu?
    end
  end

  on_each_device "a Ruby list", signatures: false do
    lists = [[1, 2], [300, -129], [0.5, 1e-50], [(2**53) + 1, -1], [2**63, 3], [0.1, 100_000]]
    (Curium.device.cpu? ? REALS : [UInt8, BFloat]).product(lists, ExactArithmetic::OPERATORS) do |type, list, operator|
      check(operator, type.cast(some(ExactArithmetic.edge_elements(type), 12))[true, :new], list)
    end
  end

  test "the oracle refuses a value that was wrapped first" do
    assert_raises(ExactArithmetic::Mismatch) { ExactArithmetic.check(:/, UInt8[200], 300, UInt8[4]) }
    assert_raises(ExactArithmetic::Mismatch) { ExactArithmetic.check(:<, UInt8[200], 300, Bit[0]) }
    assert_raises(ExactArithmetic::Mismatch) { ExactArithmetic.check(:/, HFloat[3000], 100_000, HFloat[0]) }
  end

  private

  # Always the two ends, and a seeded choice of the rest.
  def some(elements,
           count)
    elements.select(&:finite?).minmax | elements.sample(count, random: @random ||= Random.new(1))
  end

  def check(operator, left, right)
    integral = integral?(left, right)
    return if !integral && (operator in :& | :| | :^ | :<< | :>>)

    right = without(0, right) if integral && (operator in :/ | :%)
    left = without(0, left) if integral && operator == :**
    ExactArithmetic.check(operator, left, right, left.public_send(operator, right))
    pass
  rescue RangeError => e
    assert integral && refusable?(operator, left, right), "#{[left, operator, right].inspect}: #{e.message}"
  end

  def integral?(*operands) = operands.flatten.all? { _1.is_a?(Integer) || _1.respond_to?(:bincount) }

  def without(zero, operand)
    return operand == zero ? 5 : operand unless operand.is_a?(NArray)

    Curium.where(operand.eq(zero), 5, operand)
  end

  # As in Numo, an Integer is wrapped only from the range of a C int or long.
  def refusable?(operator, left, right)
    number = [left, right].grep(Integer).first or return false
    WRAPPING.include?(operator) ? number.bit_length > 31 : left.equal?(number) && number.abs.bit_length > 64
  end
end
