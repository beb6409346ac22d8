# frozen_string_literal: true

require_relative "../test_helper"
require_relative "kernels/block_case"

# For tests that hold a kernel to what Ruby gives for its block.
class KernelTestCase < CuriumTest
  def self.kernel_test(name, &body) = on_each_device(name, signatures: false, &body)

  # @param one [BlockCase]
  # @yieldparam arrays [Array<NArray>] for the block's arguments
  # @yieldreturn [Array<NArray>] its results
  def assert_as_in_ruby(one, &)
    raising, giving = BlockCase::POINTS.zip(one.outcomes).partition { |_, outcome| outcome.is_a?(Class) }
    assert_values(one, giving, &) if giving.any?
    raising.uniq(&:last).each do |point, error|
      assert_raises(error, "at #{point} of\n#{one.source}") { yield(arrays_for([point])).first.to_a }
    end
  end

  def assert_kernel_as_in_ruby(one)
    kernel = Curium.kernel(&one.block)
    assert_as_in_ruby(one) { [kernel.call(*_1)].flatten(1) }
  rescue CompileError => e
    flunk "#{e.message} in\n#{one.source}"
  end

  private

  def arrays_for(points) = points.transpose.zip(BlockCase::TYPES).map { Curium.const_get(_1.last).cast(_1.first) }

  def assert_values(one, cases)
    given = yield(arrays_for(cases.map(&:first))).map(&:to_a).transpose
    wrong = cases.zip(given).reject do |(_, expected), actual|
      expected.size == actual.size && expected.zip(actual).all? { |pair| same_number?(*pair, one.exact?) }
    end
    assert_empty wrong.first(1), one.source
  rescue StandardError => e
    flunk "#{e.inspect} in\n#{one.source}"
  end

  # An Integer beside Floats becomes one.
  def same_number?(expected, actual, exact)
    case expected
    when true, false then actual == (expected ? 1 : 0)
    when Complex then expected.rect.zip(actual.rect).all? { |pair| pair.reduce(:==) || same_number?(*pair, exact) }
    when Float then exact ? expected.inspect == actual.inspect : close?(expected, actual, 1e-13, 1)
    else expected == actual
    end
  end
end
