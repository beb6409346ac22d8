# frozen_string_literal: true

require_relative "../test_helper"

class ElementAccessTest < CuriumTest
  on_each_device "a loop of reads and writes sees its own writes, and copies nothing", signatures: false do
    array = Int64.zeros(20_000).evaluate
    counted = growth { (1...array.size).each { array[_1] = array[_1 - 1] + 1 } }

    assert_equal Int64.new(20_000).seq, array
    assert_equal [19_999, 0, 0], counted.values_at(:launches, :copied_bytes, :allocated_bytes)
  end

  on_each_device "every kind of write shows in the next read" do
    array = DFloat.new(2, 3).seq
    writes = [-> { array.inplace + 1 }, -> { array[true, 1] = 7 }, -> { array[[1]] = DFloat[8] },
              -> { array.transpose[1, 0] = 9 }, -> { array.scatter_add([1, 1], 1) }, -> { array[array > 10] = 12 },
              -> { array.free.fill(13) }]

    assert_equal([1, 2, 7, 8, 9, 11, 12, 13], [array[0, 1], *writes.map { _1.call.then { array[0, 1] } }])
  end

  on_each_device "an element reads back as its type rounded it" do
    { Int8 => [300, 44], HFloat => [0.1, 0.0999755859375], Bit => [5, 1] }.each do |type, (written, read)|
      array = type.zeros(2)
      array[1] = array[0] + written

      assert_equal [read, read], [array[1], array.to_a.last]
    end
  end

  on_each_device "a pending result does not see a later write of one element" do
    array = Int32[1, 2]
    result = array + array[0]
    array[0] = 9

    assert_equal [9, 2], [array[0], result[0]]
  end
end
