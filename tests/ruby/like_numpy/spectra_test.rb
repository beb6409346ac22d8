# frozen_string_literal: true

require_relative "../support/numpy_test_case"

class SpectraAsInNumPyTest < NumPyTestCase
  on_each_device "frequencies" do
    %i[fftfreq rfftfreq].product([1, 2, 7, 8]) do |name, n|
      assert_as_numpy "np.fft.#{name}(n, 0.3)", FFT.public_send(name, n, 0.3), n:
    end
    assert_array SFloat, [0, 0.25, -0.5, -0.25], FFT.fftfreq(4, dtype: SFloat)
  end

  on_each_device "shifts" do
    %i[fftshift ifftshift].product([nil, 1, [0, -1]]) do |name, axes|
      each_sample([Bit, Int16, DComplex]) do |a|
        assert_as_numpy "np.fft.#{name}(a, axes)", FFT.public_send(name, a, axes:), a:, axes:
      end
    end
    assert_equal [0, 3], FFT.fftshift(DFloat.zeros(0, 3)).shape
  end

  on_each_device "windows, symmetric and periodic" do
    calls = [[:hanning], [:hamming], [:blackman], [:bartlett], [:kaiser, 0], [:kaiser, 8.6], [:kaiser, 700]]
    calls.product([0, 1, 2, 7, 64]) do |(name, *beta), n|
      window = FFT.public_send(name, n, *beta)
      assert_as_numpy "np.#{name}(n, *beta)", window, n:, beta:, tolerance: 1e-12
      assert_equal window, window.reverse
      periodic = FFT.public_send(name, n, *beta, periodic: true, dtype: SFloat)
      assert_as_numpy "np.#{name}(n + 1, *beta)[:-1] if n > 1 else np.ones(n)", periodic, n:, beta:
    end
    assert_array HFloat, [0, 1, 0], FFT.blackman(3, dtype: HFloat)
  end

  on_each_device "fftconvolve along some axes broadcasts the others" do
    a = numbers(DFloat, 3, 9)
    b = numbers(DFloat, 1, 4, seed: 2)
    %i[full same valid].each do |mode|
      code = "np.array([np.convolve(row, b[0], '#{mode}') for row in a])"
      assert_as_numpy code, FFT.fftconvolve(a, b, mode:, axes: 1), a:, b: b
      assert_as_numpy "#{code}.T", FFT.fftconvolve(a.transpose, b.transpose, mode:, axes: [0]), a:, b:
    end
    c = numbers(DComplex, 3, 4, seed: 3)
    assert_as_numpy "np.array([np.convolve(x, y, 'valid') for x, y in zip(c, a)])",
                    FFT.fftconvolve(c, a, mode: :valid, axes: -1), a:, c:
  end

  on_cpu "bad arguments are named", signatures: false do
    assert_error(ArgumentError, /fftfreq: the count must be 1 or more/) { FFT.fftfreq(0) }
    assert_error(ArgumentError, /rfftfreq: the spacing/) { FFT.rfftfreq(4, 0) }
    assert_error(TypeError, /hanning gives a float type, not Int32/) { FFT.hanning(4, dtype: Int32) }
    assert_error(ArgumentError, /count must be 0 or more/) { FFT.bartlett(-1) }
    assert_error(ArgumentError, /beta must be .* not nan/) { FFT.kaiser(4, NAN) }
    assert_error(ArgumentError, /fftshift: axes: names no axis/) { FFT.fftshift(DFloat[1], axes: []) }
    assert_error(NArray::ShapeError, /do not broadcast on axis 0/) do
      FFT.fftconvolve(DFloat.ones(2, 3), DFloat.ones(3, 3), axes: 1)
    end
  end
end
