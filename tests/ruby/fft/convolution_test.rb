# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/fourier_model"

class FFTConvolutionTest < CuriumTest
  include FourierModel

  on_each_device "polynomials multiply" do
    assert_near DFloat[2, 7, 13, 20], FFT.fftconvolve(Int32[1, 1, 4], Int32[2, 5])
  end

  on_each_device "it is the sum of shifted copies, at any rank", signatures: false do
    [[[9], [14]], [[1], [1]], [[4, 5], [3, 2]], [[3, 7], [1, 4]], [[3, 1], [1, 4]],
     [[2, 3, 4], [3, 2, 2]]].each do |a, b|
      [DFloat, DComplex].each do |type|
        operands = [signal(DFloat, *a), signal(type, *b)]

        assert_near direct(*operands), FFT.fftconvolve(*operands), [a, b, type]
      end
    end
  end

  on_each_device "the result has the operands' common precision" do
    { [SFloat, HFloat] => SFloat, [HFloat, HFloat] => SFloat, [Int8, Int8] => DFloat, [SFloat, DFloat] => DFloat,
      [SComplex, SFloat] => SComplex, [SComplex, DFloat] => DComplex }.each do |(a, b), type|
      assert_instance_of type, FFT.fftconvolve(a[1, 2], b[3, 4]), [a, b]
    end
  end

  on_each_device "same and valid are parts of the whole" do
    long = signal(DFloat, 9)
    short = signal(DFloat, 4)
    full = direct(long, short)

    assert_near full[1..9], FFT.fftconvolve(long, short, mode: :same)
    assert_near full[4..7], FFT.fftconvolve(short, long, mode: :same)
    assert_near full[3..8], FFT.fftconvolve(long, short, mode: :valid)
    assert_near full[3..8], FFT.fftconvolve(short, long, mode: "valid")
  end

  on_each_device "bad arguments are named" do
    x = DFloat.ones(2, 3)

    assert_error(ArgumentError, /\[2,3\] and \[2\] have different numbers of axes/) { FFT.fftconvolve(x, DFloat[1, 2]) }
    assert_error(ArgumentError, /empty/) { FFT.fftconvolve(x, DFloat.zeros(0, 1)) }
    assert_error(ArgumentError, /NArray, not NilClass/) { FFT.fftconvolve(x, nil) }
    assert_error(ArgumentError, /:wrap is none of full, same, valid/) { FFT.fftconvolve(x, x, mode: :wrap) }
    assert_error(ArgumentError, /neither.*fits within/) { FFT.fftconvolve(x, x.transpose, mode: :valid) }
  end

  on_each_device "an axis of length 1 is broadcast in the valid mode too" do
    assert_near DFloat.ones(3, 4) * 2, FFT.fftconvolve(DFloat.ones(1, 5), DFloat.ones(3, 2), mode: :valid)
  end

  on_gpu "operands on two devices are refused" do
    assert_error(DeviceError, /to\(/) { FFT.fftconvolve(DFloat[1, 2], DFloat[1, 2].to("cpu")) }
  end

  private

  def direct(a, b)
    Curium.with_device("cpu") do
      sum = DComplex.zeros(a.shape.zip(b.shape).map { _1.sum - 1 })
      a.each_with_index do |weight, *corner|
        sum[*corner.zip(b.shape).map { |first, length| first...(first + length) }] += b.to("cpu") * weight
      end
      sum
    end
  end
end
