# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/fourier_model"

class FFTAxesTest < CuriumTest
  include FourierModel

  on_each_device "every axis is transformed, at any rank", signatures: false do
    [[4, 5], [1, 6], [6, 1], [3, 4, 5], [2, 3, 1, 4], [2, 3, 2, 3, 4]].each do |shape|
      x = signal(DFloat, *shape)
      spectrum = dft(x)

      assert_near spectrum, FFT.fftn(x), shape
      assert_near first_half(spectrum), FFT.rfftn(x), shape
      assert_near x, FFT.ifftn(FFT.fftn(x)), shape
      assert_near x, FFT.irfftn(FFT.rfftn(x), n: shape.last), shape
    end
  end

  on_each_device "any axes are transformed, and the last of them is halved", signatures: false do
    x = signal(SFloat, 3, 4, 5)
    [[0], [1], [2], [0, 1], [1, 0], [0, 2], [-1, 1], [2, 0, 1]].each do |axes|
      spectrum = dft(x, axes)

      assert_near spectrum, FFT.fftn(x, axes:), axes
      assert_near first_half(spectrum, axes.last), FFT.rfftn(x, axes:), axes
      assert_near x, FFT.irfftn(FFT.rfftn(x, axes:), axes:, n: x.shape[axes.last]), axes
    end
  end

  on_each_device "the 1-d and 2-d forms take axes, and n pads each" do
    x = signal(DFloat, 4, 6)

    assert_near dft(x, [0]), FFT.fft(x, axis: 0)
    assert_near dft(x, [1]), FFT.fftn(x, axes: 1..)
    assert_near x, FFT.ifft2(FFT.fft2(x))
    assert_near x, FFT.irfft2(FFT.rfft2(x))
    assert_near dft(x.pad([[0, 3], [0, 0]])[true, 0...5]), FFT.fft2(x, n: [7, 5])
  end

  on_each_device "irfft2 of any spectrum is irfft after ifft" do
    spectrum = signal(DComplex, 6, 5)

    assert_near FFT.irfft(FFT.ifft(spectrum, axis: 0), axis: 1), FFT.irfft2(spectrum)
  end

  on_each_device "a batch that takes several shares is right in every line" do
    x = SFloat.new(7001, 15).seq % 11
    lines = [0, 1, 4371, 4372, 4373, 7000]
    [[x, 1], [x.transpose.dup, 0]].each do |array, axis|
      spectra = FFT.rfft(array, axis:)

      assert_near first_half(dft(x[lines, true], [1])), spectra.swapaxes(axis, 1)[lines, true]
      assert_operator (FFT.irfft(spectra, axis:, n: 15) - array).abs.max, :<, 1e-4
    end
  end
end
