# frozen_string_literal: true

require_relative "../test_helper"

class CreationTest < CuriumTest
  on_each_device "linspace and logspace include both ends" do
    assert_array SFloat, [0, 0.5, 1], SFloat.linspace(0, 1, 3)
    assert_array Int32, [0, 3, 6, 10], Int32.linspace(0, 10, 4)
    assert_array DFloat, [2], DFloat.linspace(2, 3, 1)
    assert_array DFloat, [2, 4, 8], DFloat.logspace(1, 3, 3, 2)
    assert_equal [100, 50], [DFloat.linspace(0, 1).size, DFloat.logspace(0, 1).size]
  end

  on_each_device "asarray gives at least one axis, and leaves an array its type" do
    assert_array DFloat, [2], DFloat.asarray(2)
    assert_array Int32, [1, 2], NArray.asarray(1..2)
    assert_array Int8, [3], DFloat.asarray(Int8.cast(3))
  end

  on_each_device "an array is made like another" do
    array = Int8[[1, 2]]

    assert_equal([[[0, 0]], [[1, 1]], [[7, 7]]], [array.new_zeros, array.new_ones, array.new_fill(7)].map(&:to_a))
    assert_raises(UnallocatedError) { array.new_narray.to_a }
    assert_array DFloat, [[0, 0]], NArray.new_like([[1, 2.5]]).allocate
    assert_array Int8, [[1, 2]], array.allocate
  end

  on_each_device "arrays in a list are stacked, and short ones padded" do
    row = Int8[1, 2]

    assert_array SFloat, [[1, 2], [0.5, 4]], NArray[row, SFloat[0.5, 4]]
    assert_array DFloat, [[[1, 2], [3, 4]], [[2, 1], [1, 2]]], DFloat[[row, [3, 4]], [row.reverse, row]]
    assert_array DFloat, [[1, 2], [3, 0]], DFloat[row, Int8[3]]
  end

  on_each_device "parse reads rows and matrices" do
    assert_array Int32, [[1, 2], [3, 16]], NArray.parse("1 2; 3 0x10")
    assert_array DFloat, [[[1], [2]], [[3], [4.5]]], NArray.parse("1\n2\n \n3;4.5;\n")
    assert_array DComplex, [[Complex(1, 2), 3]], NArray.parse("1+2i, 3", split1d: ",")
    assert_array Bit, [[1, 0]], NArray.parse("true false")
    assert_error(ArgumentError, /"exit" is not a number/) { NArray.parse("1 exit") }
  end

  on_each_device "the limits are those of the elements" do
    INTEGERS.each { assert_array _1, [_1::MIN], _1[_1::MAX] + 1 }
    FLOATS.each do |type|
      assert_array type, [type::MAX, INFINITY], type[type::MAX] * [1, 1 + type::EPSILON]
      assert_array Bit, [1, 0], (type[type::EPSILON, type::EPSILON / 2] + 1) > 1
      assert_array Bit, [1, 0], (type[1, 0.5] * type::MIN * type::EPSILON) > 0
    end
  end

  test "sizes are those of the packed elements" do
    assert_equal [0.125, 2, 16], [Bit, HFloat, Complex64].map(&:byte_size)
    assert_equal [2, 36], [Bit.new(9), Float32.new(3, 3)].map(&:byte_size)
    assert_equal [1, 64], [Bit::ELEMENT_BIT_SIZE, Complex32::ELEMENT_BIT_SIZE]
  end

  on_each_device "a class's Math computes in that type" do
    assert_array SFloat, [2], SFloat::Math.sqrt(Int32[4])
    assert_array DComplex, [Complex(0, 2)], DComplex::Math.sqrt([-4])
    assert_array HFloat, [0.5], HFloat::Math.frexp([4]).first
  end

  on_gpu "what is made from an array stays on its device" do
    array = DFloat[[1, 2], [3, 5]]
    results = Curium.with_device("cpu") do
      [array.new_zeros, array.triu, array.dup.eye, array.diag, array.diag_indices, array.clip([1, 2], 3), array.poly(1),
       array.append(1), array.insert(0, 1), array.delete(0), array.kron([1]), array.max_index(0), array.map { _1 },
       array.var(0, nan: true), array.cov(aweights: [1, 2]), array.dup.logseq(0, 1), DFloat[array, array],
       NArray.vstack([[1, 2], array]), array.split([0]).first]
    end

    assert_equal [array.device], results.map(&:device).uniq
  end
end
