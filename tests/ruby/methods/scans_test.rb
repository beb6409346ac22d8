# frozen_string_literal: true

require_relative "../test_helper"

class ScansTest < CuriumTest
  def running_sums(elements) = elements.each_with_object([]) { |element, sums| sums << (element + (sums.last || 0)) }

  def noise(*shape) = ((Int64.new(*shape).seq * 2_654_435_761) >> 7) % 7

  on_each_device "every type has running sums and products, in its own type" do
    NUMBERS.each do |type|
      matrix = type[[1, 2, 3], [4, 5, 1]]

      assert_array type, type[[1, 3, 6], [10, 15, 16]].to_a, matrix.cumsum
      assert_array type, type[[1, 2, 3], [4, 10, 3]].to_a, matrix.cumprod(0)
      assert_array type, type[[1, 2, 6], [4, 20, 20]].to_a, matrix.cumprod(axis: -1)
    end
  end

  on_each_device "integers wrap, and complex numbers multiply" do
    assert_array Int8, [100, -56, 44], Int8[100, 100, 100].cumsum
    assert_array DComplex, [1i, -1, -2i].map { Complex(*_1.rect.map(&:to_f)) }, DComplex[1i, 1i, 2i].cumprod
  end

  on_each_device "axes that are apart run as one" do
    assert_array Int32, [[[0, 1], [2, 5]], [[5, 10], [11, 18]]], Int32.new(2, 2, 2).seq.cumsum(axis: [0, 2])
  end

  on_each_device "lines of any length and direction agree with Ruby", signatures: false do
    shapes = [[300, 1], [300, 3], [70, 17], [40, 33], [5, 129], [3, 1025], [300, 300], [2, 70_001], [1, 140_003]]
    [UInt8, SFloat, Int64].product(shapes).each do |type, shape|
      rows = noise(*shape).cast_to(type)
      expected = Int64.cast(noise(*shape).to_a.map { running_sums(_1) }).cast_to(type)

      assert_equal expected, rows.cumsum(axis: 1)
      assert_equal expected, rows.transpose.dup.cumsum(axis: 0).transpose
    end
  end

  on_each_device "a middle axis, and a view that starts off a boundary" do
    cube = noise(3, 700, 260)
    differences = cube.cumsum(axis: 1).then { _1[true, 1.., true] - _1[true, ..-2, true] }

    assert_equal cube[true, 1.., true], differences
    assert_equal Int16.new(3000).seq(1), Int16.ones(3001).evaluate[1..].cumsum
  end

  on_each_device "rows of millions of elements carry from group to group" do
    length = 3_300_001

    assert_equal Int64.new(2, length).seq(1) - Int64[[0], [length]], Int64.ones(2, length).cumsum(axis: 1)
    assert_equal UInt8.new(7_000_003).seq(1), UInt8.ones(7_000_003).cumsum
    assert_equal DComplex.new(500_000).seq(1i, 1i), DComplex.new(500_000).fill(1i).cumsum
  end

  on_each_device "a long product carries from chunk to chunk" do
    signs = DFloat.new(200_000).fill(-1)

    assert_equal ((Int32.new(200_000).seq % 2) * 2) - 1, signs.cumprod
  end

  on_each_device "float sums stay accurate, and repeat" do
    size = 3_000_000
    tenths = SFloat.new(size).fill(0.1)
    wide = NMath.sin(DFloat.new(size).seq)

    assert_equal (DFloat.new(size).seq(1) * tenths[0]).cast_to(SFloat), tenths.cumsum
    assert_equal 4096, HFloat.ones(4096).cumsum[-1]
    assert_equal wide.cumsum, wide.cumsum
  end

  on_cpu "the result does not depend on the number of threads", signatures: false do
    program = "p NMath.sin(DFloat.new(400_000).seq).cumsum[[99_999, -1]].to_a"
    processor = File.read("/proc/self/status")[/^Cpus_allowed_list:\s*(\d+)/, 1]
    pinning = "system('taskset', '-cp', '#{processor}', Process.pid.to_s, out: File::NULL, exception: true)"

    assert_equal output_of(program), output_of("#{pinning}; #{program}")
  end

  on_each_device "nan: true skips NaN once there is a number" do
    rows = DFloat[[NAN, 2, NAN, 3], [NAN] * 4]

    assert_array DFloat, [1.0, NAN, NAN], DFloat[1, NAN, 2].cumsum
    assert_array DFloat, [[NAN, 2.0, 2.0, 5.0], [NAN] * 4], rows.cumsum(axis: 1, nan: true)
    assert_array DFloat, [[NAN, 2.0, 2.0, 6.0], [6.0] * 4], rows.cumprod(nan: true)
    assert_array DFloat, [[NAN, 2.0, NAN, 3.0]] * 2, rows.cumsum(0, nan: true)
  end

  on_each_device "an inplace receiver gets the result" do
    vector = Int32[1, 2, 3]
    vector.reverse.inplace.cumsum

    assert_equal [6, 5, 3], vector.to_a
  end

  on_each_device "bad arguments are refused" do
    assert_error(NArray::DimensionError, /cumsum: axis 1/) { DFloat[1].cumsum(1) }
    assert_error(NArray::ShapeError, /cumprod: .*empty/) { DFloat.new(0).cumprod }
    refute_respond_to Bit[1], :cumsum
  end
end
