# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/fourier_model"

class FFTLinesTest < CuriumTest
  include FourierModel

  LENGTHS = [1, 2, 3, 8, 15, 131, 256].freeze # 131 is a prime that cuFFT has no kernel for

  on_each_device "a small spectrum has its known terms" do
    assert_near DComplex[10, Complex(-2, 2), -2, Complex(-2, -2)], FFT.fft(Int32[1, 2, 3, 4])
  end

  { DComplex => DFloat, SComplex => SFloat }.each do |complex, real|
    on_each_device "fft and ifft of #{complex} follow their definitions at any length", signatures: false do
      LENGTHS.each do |length|
        x = signal(complex, length)

        assert_near dft(x), FFT.fft(x), length
        assert_near dft(x, sign: 1) / length, FFT.ifft(x), length
      end
    end

    on_each_device "rfft of #{real} is half of the spectrum, and irfft restores it at any length", signatures: false do
      LENGTHS.each do |length|
        x = signal(real, length)
        spectrum = FFT.rfft(x)

        assert_near first_half(dft(x)), spectrum, length
        assert_near x, FFT.irfft(spectrum, n: length), length
      end
    end
  end

  on_each_device "single and half types are transformed in single precision, and the rest in double" do
    spread_of(TYPES).each do |type|
      single = [HFloat, BFloat, SFloat, SComplex].include?(type)
      x = type[1, 0, 1, 0]

      assert_array single ? SComplex : DComplex, [2, 0, 2, 0], FFT.fft(x)
      assert_instance_of single ? SFloat : DFloat, FFT.irfft(x)
    end
  end

  on_each_device "n cuts or pads the input" do
    x = signal(DFloat, 6)
    padded = x.concatenate(DFloat.zeros(3))

    assert_near dft(x[0...4]), FFT.fft(x, n: 4)
    assert_near first_half(dft(padded)), FFT.rfft(x, n: 9)
    assert_equal [10], FFT.irfft(x).shape
    assert_near FFT.irfft(padded), FFT.irfft(x, n: 16)
    assert_near FFT.irfft(x[0..2], n: 5), FFT.irfft(x, n: 5)
  end

  on_each_device "irfft ignores imaginary parts that no real signal could have" do
    [64, 65, 2048].product([SFloat, DFloat]).each do |length, type|
      x = signal(type, length)
      spectrum = FFT.rfft(x)
      spectrum[0] += Complex(0, 50)
      spectrum[-1] += Complex(0, 70) if length.even?

      assert_near x, FFT.irfft(spectrum, n: length), length
    end
  end

  on_each_device "a long prime length finds its one frequency" do
    length = 100_003
    wave = NMath.exp(DComplex.cast((Int64.new(length).seq * 7) % length) * Complex(0, 2 * Math::PI / length))
    sizes = FFT.fft(wave).abs

    assert_in_delta length, sizes[7], 1e-7
    assert_equal 1, (sizes > 1e-7).count_true
  end

  on_each_device "NaN spreads to every term" do
    assert_predicate FFT.fft(DFloat[1, NAN, 3, 4, 5]).isnan, :all?
  end

  on_each_device "bad arguments are named" do
    matrix = DFloat.ones(2, 3)

    assert_error(ArgumentError, /fft takes an NArray, not Array/) { FFT.fft([1, 2]) }
    assert_error(ArgumentError, /empty, of shape \[0\]/) { FFT.ifft(DFloat[]) }
    assert_error(ArgumentError, /\[2, 3\] is not 1-d; give axis:/) { FFT.fft(matrix) }
    assert_error(ArgumentError, /rfft2: shape \[3\] is not 2-d/) { FFT.rfft2(matrix[0, true]) }
    assert_error(ArgumentError, /2-d signals, not axes \[0\]/) { FFT.fft2(matrix, axes: [0]) }
    assert_error(ArgumentError, /no axis/) { FFT.fftn(matrix, axes: []) }
    assert_error(ArgumentError, /no axis/) { FFT.fftn(DFloat.cast(1)) }
    assert_error(ArgumentError, /\[1,-1\] name one twice/) { FFT.fftn(matrix, axes: [1, -1]) }
    assert_error(NArray::DimensionError, /axis 2/) { FFT.fft(matrix, axis: 2) }
    assert_error(TypeError, /Integers, not \[2.5\]/) { FFT.fftn(matrix, n: 2.5) }
    assert_error(ArgumentError, /at least 1, not 0/) { FFT.fftn(matrix, n: 0) }
    assert_error(ArgumentError, /lengths \[1,2,3\] are more/) { FFT.fftn(matrix, n: [1, 2, 3]) }
    assert_error(ArgumentError, /too large/) { FFT.fftn(matrix, n: 2**60) }
    assert_error(Curium::OutOfMemoryError, /out of memory/) { FFT.fft(DFloat[1], n: 2**45) }
    assert_error(ArgumentError, /length 0/) { FFT.irfft(DComplex[1]) }
    assert_error(TypeError, /DComplex; use fft/) { FFT.rfft(DComplex[1, 2]) }
    assert_raises(UnallocatedError) { FFT.fft(DFloat.new(4)) }
  end
end
