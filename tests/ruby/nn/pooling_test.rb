# frozen_string_literal: true

require_relative "../support/network_test_case"

class PoolingTest < NetworkTestCase
  # The input's shape, the kernel size, the settings, and the result's lengths.
  CASES = [
    [[2, 3, 7], [2], {}, [3]],
    [[1, 2, 6], [3], { stride: [2], padding: [1], ceil_mode: true }, [4]],
    [[1, 2, 5], [2], { stride: [2], padding: [1], ceil_mode: true }, [3]],
    [[2, 4, 5, 4], [3, 3], { stride: [2, 2], padding: [1, 1] }, [3, 2]],
    [[1, 2, 4, 7], [1, 2], { stride: [1, 3] }, [4, 2]],
    [[1, 2, 3, 4, 3], [2, 2, 3], { stride: [1, 2, 1], padding: [1, 0, 1] }, [4, 2, 3]]
  ].freeze

  # Yields the elements of each window, with nil for the padding.
  def by_definition(input, taps, lengths, stride: taps, padding: [0] * 3, dilation: [1] * 3, **)
    sizes = input.shape.drop(2)
    tabulated(input.shape.first(2) + lengths) do |item, channel, *window|
      starts = window.each_index.map { (window[_1] * stride[_1]) - padding[_1] }
      places = indices_of(taps).map { |tap| tap.each_index.map { starts[_1] + (tap[_1] * dilation[_1]) } }
      places.select! { within?(_1, sizes, padding) }
      yield(places.map { input[item, channel, *_1] if within?(_1, sizes, [0] * 3) })
    end
  end

  def within?(place, sizes, margins)
    place.each_index.all? { (-margins[_1]...sizes[_1] + margins[_1]).cover?(place[_1]) }
  end

  CASES.each do |shape, taps, settings, lengths|
    on_each_device "#{shape} by #{taps} #{settings.keys.join(' ')}" do
      x = spread(*shape)
      { [:max, {}] => -> { _1.compact.max }, [:avg, {}] => -> { _1.compact.sum / _1.size },
        [:avg, { count_include_pad: false }] => -> { _1.compact.sum / _1.compact.size } }.each do |(kind, more), rule|
        function = ->(input) { NN.public_send(:"#{kind}_pool#{taps.size}d", input, taps, **settings, **more) }
        expected = by_definition(x, taps, lengths, **settings, &rule)

        [x, channels_last(x)].each { assert_near expected, function.call(_1) }
        assert_near expected[0, false], function.call(x[0, false])
        assert_derivatives(x[0..0, false]) { [function.call(_1), function.call(channels_last(_1))] }
      end
    end
  end

  on_each_device "each type, with whole vectors of channels" do
    x = spread(2, 16, 9, 9)

    assert_each_type(x) { NN.max_pool2d(channels_last(_1), 3, 2, 1) }
    assert_each_type(x) { NN.max_pool2d(_1, 2) }
    assert_each_type(x) { NN.avg_pool2d(channels_last(_1), 3, 2, 1) }
  end

  on_each_device "a dilated window" do
    x = spread(1, 2, 9)

    assert_near by_definition(x, [3], [3], stride: [2], dilation: [2], &:max), NN.max_pool1d(x, 3, 2, dilation: 2)
    assert_derivatives(x) { NN.max_pool1d(_1, 3, 1, 1, 2) }
  end

  on_each_device "NaN is the greatest, padding is never, and the first of equals gets the gradient" do
    assert_array SFloat, [[NAN, -INFINITY, -2]], NN.max_pool1d(SFloat[[NAN, -INFINITY, -INFINITY, -2]], 2, 2, 1)
    assert_array SFloat, [[1, 0, 1, 0]],
                 Curium.grad { NN.max_pool1d(_1, 2).sum }.call(SFloat[[3, 3, -INFINITY, -INFINITY]])
  end

  test "bad arguments are named" do
    x = SFloat.ones(1, 4, 4)

    assert_error(ArgumentError, "a padding of 2 is over half of the kernel size, 3") { NN.max_pool2d(x, 3, padding: 2) }
    assert_error(NArray::ShapeError, "a window that spans 5 does not fit an axis of 4") { NN.avg_pool2d(x, 5) }
    assert_error(ArgumentError, "the kernel size is 0") { NN.max_pool2d(x, 0) }
    assert_error(NArray::ShapeError, "too few axes") { NN.max_pool3d(x[0, false], 1) }
  end

  on_each_device "the average of the greatest numbers does not overflow, and that of the least is kept" do
    { BFloat => [2.0**127, 2.0**-133], SFloat => [2.0**127, 2.0**-149], DFloat => [2.0**1023, 2.0**-1074] }
      .each do |type, extremes|
      extremes.each { assert_array type, [[[_1]]], NN.avg_pool2d(type.new(1, 2, 2).fill(_1), 2) }
      assert_array type, [[extremes.first]], NN.avg_pool1d(type.new(1, 3).fill(extremes.first), 3)
    end
  end

  on_each_device "the average of a large window does not drift" do
    assert_array SFloat, SFloat[[[0.1]]].to_a, NN.avg_pool2d(SFloat.new(1, 300, 300).fill(0.1), 300)
  end
end
