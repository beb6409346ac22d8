# frozen_string_literal: true

require_relative "../test_helper"

# Compares a GPU with the CPU. The elements are small whole numbers, so that every order of summation gives the same.
class BesideTheCpu < CuriumTest
  WIDTHS_OF_TYPES = [Int8, HFloat, SFloat, DFloat].freeze

  private

  def small_numbers(type, shape)
    Curium.with_device("cpu") { type.cast((((Int64.new(*shape).seq * 2_654_435_761) >> 13) % 15) - 7) }
  end

  def assert_as_on_cpu(type, shape, label = nil)
    source = small_numbers(type, shape)
    expected = yield(source)
    actual = yield(source.to(Curium.device))

    assert_equal [expected.class, expected.shape], [actual.class, actual.shape], label
    assert_equal 0, actual.to("cpu").ne(expected).count_true, "wrong elements for #{type} #{shape} #{label}"
  end
end
