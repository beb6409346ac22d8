# frozen_string_literal: true

require_relative "../support/beside_the_cpu"

# A GPU packs the arithmetic of half types, and keeps 16-byte loads beside steps of wider types.
class WideVectorsTest < BesideTheCpu
  on_gpu "packed half arithmetic rounds every pattern of bits as the CPU does" do
    [HFloat, BFloat].each do |type|
      patterns = ->(step) { UInt16.cast(Int64.new((2**20) + 5).seq * step / 3).to_binary }
      bits = [1, 40_503].map(&patterns)
      work = ->(a, b) { [a + b, a - b, a * b, a.square, ((a * 0.3) + b) * a, Curium.where(a > b, a * a, b) - a] }
      expected = Curium.with_device("cpu") { work.call(*bits.map { type.from_binary(_1) }) }

      expected.zip(work.call(*bits.map { type.from_binary(_1) })) do |wanted, result|
        assert_same_numbers wanted, result.to("cpu")
      end
    end
  end

  on_gpu "narrow operands with wide steps, in every layout" do
    [Int8, BFloat, SFloat].product([[1031, 1030], [150_001, 7]]) do |type, shape|
      assert_as_on_cpu(type, shape) { (_1.cast_to(DFloat) * 3).cast_to(type) }
      assert_as_on_cpu(type, shape) do |x|
        (x[1.., 1..].cast_to(DFloat) + x[1.., 0..0].cast_to(DFloat).evaluate).cast_to(type)
      end
      assert_as_on_cpu(type, shape) { (_1.transpose.cast_to(DFloat) - 1).cast_to(type) }
      assert_as_on_cpu(type, shape) { _1[(Int64.cast(_1[true, 0]) + 7).evaluate, true] + 1 }
      assert_as_on_cpu(type, shape) { _1[(Int64.cast(_1[true, 0]) + 7).evaluate, 3..].dup }
    end
  end

  private

  def assert_same_numbers(expected, actual)
    same = (expected.eq(actual) & expected.signbit.eq(actual.signbit)) | (expected.isnan & actual.isnan)

    assert_equal 0, same.count_false
  end
end
