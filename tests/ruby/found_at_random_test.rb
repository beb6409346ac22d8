# frozen_string_literal: true

require_relative "test_helper"

# What random programs have found, each shrunk.
class FoundAtRandomTest < CuriumTest
  on_each_device "a Complex can be divided by an array" do
    assert_array DComplex, [0.5 + 1i, 0.25 + 0.5i], (1 + 2i) / Int32[2, 4]
  end

  on_each_device "a write through a mask to a frozen array is refused for that, whatever the number" do
    assert_raises(FrozenError) { Int32[1, 2].freeze[Bit[1, 0]] = NAN }
  end
end
