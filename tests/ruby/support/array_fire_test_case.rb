# frozen_string_literal: true

require_relative "../test_helper"
require "curium/compat/arrayfire"

# The base of the tests of the ArrayFire layer, whose classes go by their short names in it.
class ArrayFireTestCase < CuriumTest
  ArrayFire.constants.each { const_set(_1, ArrayFire.const_get(_1)) }

  def af(dims, elements, type = :f64) = Af_Array.new(dims.size, dims, elements, type)

  # The rows are 1 3 5 and 2 4 6.
  def wide = af([2, 3], [1, 2, 3, 4, 5, 6])

  def assert_af(dims, elements, array)
    assert_equal dims, array.dims
    assert_close elements, array.elements, 1e-13, floor: 1
  end
end
