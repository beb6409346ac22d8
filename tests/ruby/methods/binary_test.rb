# frozen_string_literal: true

require_relative "../test_helper"

class BinaryTest < CuriumTest
  on_each_device "to_binary gives a view's elements in row-major order" do
    bytes = Int16[[1, 2], [3, -4]].transpose.to_binary

    assert_equal [1, 3, 2, -4].pack("s*"), bytes
    assert_equal Encoding::BINARY, bytes.encoding
    assert_equal [0x3c00].pack("S"), HFloat[1].to_string
    assert_equal [1.0, 2.0].pack("f*"), SComplex[Complex(1, 2)].to_binary
    assert_equal "", DFloat.new(0, 3).to_binary
  end

  on_each_device "from_binary reads what to_binary wrote" do
    NUMBERS.each do |type|
      array = type.new(2, 3).seq

      assert_array type, array.to_a, type.from_binary(array.to_binary, [2, 3])
    end
  end

  on_each_device "from_binary takes a size, a shape or neither, and ignores what is left over" do
    bytes = "#{[1, 2, 3].pack('s*')}x"

    assert_array Int16, [1, 2, 3], Int16.from_binary(bytes)
    assert_array Int16, [1, 2], Int16.from_string(bytes, 2)
    assert_empty Int16.from_binary(bytes, []).shape
    assert_equal [0, 2], Int16.from_binary("", [0, 2]).shape
  end

  on_each_device "bits are packed eight to a byte, lowest first" do
    random = Random.new(1)
    [0, 1, 7, 8, 9, 1001].each do |count|
      bits = Array.new(count) { random.rand(2) }
      bytes = [bits.join].pack("b*")

      assert_equal bytes, Bit.cast(bits).to_binary
      assert_array Bit, bits, Bit.from_binary(bytes, count)
    end
    assert_array Bit, [1, 0, 1, 0, 0, 0, 0, 0], Bit.from_binary("\x05")
    assert_array Bit, [[1, 0], [1, 0]], Bit.from_binary("\xF5", [2, 2])
    assert_equal "\x03".b, Bit[[1, 0], [1, 0]].transpose.to_binary
  end

  on_each_device "store_binary writes through a view, from an offset, and counts the bytes" do
    array = Int16.zeros(4)
    bytes = "x#{[5, 6, 7].pack('s*')}"

    assert_equal 4, array[1..2].store_binary(bytes, 1)
    bytes.replace("\0" * 7)

    assert_array Int16, [0, 5, 6, 0], array
    assert_equal 2, Bit.new(9).store_binary("abc")
  end

  on_each_device "bad arguments are refused, and change nothing" do
    array = Int16[1, 2]

    assert_error(ArgumentError, /takes 4 bytes, but the String has 3 after offset 1/) { array.store_binary("abcd", 1) }
    assert_error(ArgumentError, /offset -1 is outside/) { array.store_binary("abcd", -1) }
    assert_error(TypeError, /takes a String, not Integer/) { array.store_binary(3) }
    assert_error(FrozenError, /frozen/) { array.freeze.store_binary("abcd") }
    assert_array Int16, [1, 2], array
    assert_error(ArgumentError, /takes 2 bytes, but the String has 1/) { Int16.from_binary("a") }
    assert_error(ArgumentError, /Bit of shape \[9\] takes 2 bytes/) { Bit.from_binary("a", 9) }
    assert_error(ArgumentError, /negative/) { Int16.from_binary("abcd", [-1, -2]) }
    assert_error(ArgumentError, /negative/) { Bit.from_binary("abcd", -20) }
    assert_error(ArgumentError, /neither a size nor a shape/) { Int16.from_binary("abcd", 2.0) }
    assert_error(UnallocatedError, /unallocated/) { Int16.new(2).to_binary }
  end
end
