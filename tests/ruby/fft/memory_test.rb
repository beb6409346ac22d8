# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/fourier_model"

class FFTMemoryTest < CuriumTest
  include FourierModel

  on_each_device "a view of any layout gives what its copy does", signatures: false do
    x = signal(SFloat, 6, 7)
    [x.transpose, x.reverse, x[(0..).step(2), 1..], x[1.., true], x[[4, 0, 4], true], x[0, true].broadcast_to(3, 7),
     (x * 2)[1.., true]].each_with_index do |view, number|
      assert_near first_half(dft(view)), FFT.rfft2(view), number
      assert_near first_half(dft(view, [1])), FFT.rfft(view, axis: 1), number
    end
  end

  on_each_device "no input is overwritten", signatures: false do
    %i[fftn ifftn rfftn irfftn].product([[64], [131], [12, 9]], [nil, [0]]).each do |name, shape, axes|
      x = signal(name == :rfftn ? DFloat : DComplex, *shape)
      before = x.to_binary
      first, second = Array.new(2) { FFT.public_send(name, x.inplace, axes:).to_binary }

      assert_equal [before, first], [x.to_binary, second], [name, shape, axes]
    end
  end

  on_each_device "a result is a contiguous array of its own" do
    [[DComplex[[5]], nil], [signal(DComplex, 2, 3, 4), [1]]].each do |x, axes|
      before = x.to_a
      result = FFT.fftn(x, axes:)

      assert_predicate result, :contiguous?
      result.fill(0).free

      assert_raises(UnallocatedError) { result.to_a }
      assert_equal before, x.to_a
    end
  end

  on_each_device "dense signals are transformed where they lie, along the first axis or the last" do
    x = signal(SComplex, 8, 16).evaluate

    assert_equal([1, 1, 1], [[0], [1], nil].map { |axes| growth { FFT.fftn(x, axes:).evaluate }[:launches] })
  end

  on_each_device "more sizes than there are kept plans give the same results again", signatures: false do
    signals = (2..41).map { signal(DComplex, _1) }
    first, second = Array.new(2) { signals.map { FFT.fft(_1) } }

    assert_equal first.map(&:to_a), second.map(&:to_a)
  end

  on_each_device "threads on their own streams share a plan" do
    device = Curium.device
    signals = Array.new(4) { SComplex.cast(SFloat.new(30_011).seq(_1) % 7) }
    expected = signals.map { FFT.fft(_1).to_binary }
    threads = signals.map { |x| Thread.new { Stream.new(device).use { Array.new(8) { FFT.fft(x) } } } }

    assert_equal expected.map { [_1] }, (threads.map { |thread| thread.value.map(&:to_binary).uniq })
  end

  on_cpu "a forked child transforms as its parent did", signatures: false do
    assert_equal "true\n", output_of(<<~RUBY)
      x = DFloat.new(512, 512).seq
      expected = FFT.rfft(x, axis: 1)
      Process.wait(fork { p FFT.rfft(x, axis: 1) == expected })
    RUBY
  end
end
