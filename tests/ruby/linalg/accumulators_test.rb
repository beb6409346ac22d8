# frozen_string_literal: true

require_relative "../test_helper"

class AccumulatorsTest < CuriumTest
  on_each_device "Int8 products are summed in Int32, at any alignment", signatures: false do
    [[2, 3, 2], [64, 128, 32], [37, 1001, 43], [1, 50, 7]].product([[], [3]]) do |(rows, terms, columns), batch|
      a = Int8.new(*batch, rows, terms + 1).rand(-128, 127)[false, 1..]
      b = Int8.new(columns, terms).rand(-128, 127).transpose
      expected = a.cast_to(DFloat).dot(b.cast_to(DFloat)).to_a

      [[a, b], [a.dup, b.dup]].each { |left, right| assert_array Int32, expected, left.dot(right, dtype: Int32) }
    end
  end

  on_each_device "half products can keep their SFloat sums" do
    [HFloat, BFloat].each do |type|
      assert_array SFloat, [[70_001] * 2] * 2, type.ones(2, 70_001).dot(type.ones(70_001, 2), dtype: SFloat)
    end

    assert_equal 20_000, Int8[100, 100].dot([100, 100], dtype: Int32)
  end

  on_each_device "sum converts its elements to the type that is named" do
    assert_array DFloat, [(2**24) + 1], SFloat[[2**24, 1]].sum(axis: 1, dtype: DFloat)
    assert_array Int16, [[200]], Int8[[100, 100]].sum(1, dtype: Int16, keepdims: true)
    assert_equal(-56, Int8[100, 100].sum(dtype: Int8))
    assert_error(TypeError, /sum: Bit cannot hold a sum/) { Int8[1].sum(dtype: Bit) }
  end

  on_gpu "heads over two strided batch axes are one library call", signatures: false do
    queries, keys = Array.new(2) { SFloat.cast(Int8.new(8, 16, 12, 32).rand(9)).evaluate.transpose(0, 2, 1, 3) }
    product = nil
    report = Curium.profile { product = queries.dot(keys.transpose(0, 1, 3, 2)) }

    assert_equal 1, report.to_h[:kernels].select { _1[:name].include?("gemm") }.sum { _1[:calls] }
    assert_equal queries.to("cpu").dot(keys.to("cpu").transpose(0, 1, 3, 2)), product.to("cpu")
  end
end
