# frozen_string_literal: true

require_relative "../test_helper"

class ByteOrderTest < CuriumTest
  on_each_device "swap_byte reverses each whole element, whatever its bits" do
    bytes = Random.new(1).bytes(4096)
    NUMBERS.each do |type|
      width = type.zeros(1).to_binary.bytesize
      swapped = type.from_binary(bytes).swap_byte

      assert_equal bytes.bytes.each_slice(width).flat_map(&:reverse), swapped.to_binary.bytes, type
      assert_equal bytes, swapped.swap_byte.to_binary, type
    end
  end

  on_each_device "a copy of swapped floats keeps the bits that look like a signalling NaN" do
    { HFloat => "\x7c\x01", BFloat => "\x7f\x81", SFloat => "\x7f\x80\0\x01" }.each do |type, bytes|
      assert_equal bytes.b * 2, type.from_binary(bytes * 2).swap_byte.reverse.dup.to_host.to_binary, type
    end
  end

  on_each_device "to_network and to_host swap only if they must" do
    array = Int32[[1, 2], [3, 4]].transpose
    network = array.to_network

    assert_equal [1, 3, 2, 4].pack("N*"), network.to_binary
    assert_same network, network.to_network
    assert_same array, array.to_host
    assert_array Int32, [[1, 3], [2, 4]], network.to_host
    assert_equal [true, false, false], [network.network_order?, network.host_order?, network.to_vacs.byte_swapped?]
    assert_equal [0, 2], Int32.new(0, 2).to_network.shape
  end

  on_each_device "views and copies remember the swap, and results do not" do
    swapped = Int16[1, 2].swap_byte

    assert [swapped.dup, swapped[0..0], swapped.view.dup, swapped.reshape(1, 2)].all?(&:byte_swapped?)
    refute_predicate swapped + 1, :byte_swapped?
    refute_predicate Int16[1, 2].view, :byte_swapped?
  end

  on_each_device "an inplace array is swapped where it lies" do
    array = Int16[1, 2]
    earlier = array + 0

    assert_predicate array.inplace.swap_byte, :byte_swapped?
    assert_array Int16, [256, 512], array
    assert_array Int16, [1, 2], earlier
  end
end
