# frozen_string_literal: true

require_relative "../test_helper"

class SelectionTest < CuriumTest
  on_each_device "where counts through a view in row-major order" do
    assert_array Int32, [1, 2, 4, 5], Bit[[0, 1, 1], [1, 0, 1]].transpose.where
    assert_array Int32, [0], Bit.cast(1).where
  end

  on_each_device "where2 gives the ones and then the zeros" do
    mask = Bit[1, 0, 1, 1]

    assert_equal [[0, 2, 3], [1]], mask.inplace.where2.map(&:to_a)
    assert_equal [1, 0, 1, 1], mask.to_a
  end

  on_each_device "where of no ones is empty" do
    assert_equal [[0], [0]], [Bit[0, 0].where.shape, Bit.new(3, 0).where.shape]
  end

  on_each_device "where agrees with Ruby at any length and density", signatures: false do
    random = ::Random.new(1)
    [31, 1025, 70_001, 200_003].product([0.0002, 0.5, 1]).each do |size, density|
      bits = Array.new(size + 1) { random.rand < density ? 1 : 0 }

      assert_array Int32, (0...size).select { bits[_1 + 1] == 1 }, Bit.cast(bits)[1..].where
    end
  end
end
