# frozen_string_literal: true

# Fourier transforms by their definition, on the CPU, and assertions against them.
module FourierModel
  include Curium

  private

  # Seeded numbers, on the current device.
  def signal(type, *shape)
    random = ::Random.new(shape.sum)
    parts = Array.new(2) { Array.new(shape.reduce(:*)) { random.rand(-1.0..1.0) } }
    type.cast([SComplex, DComplex].include?(type) ? parts.transpose.map { Complex(*_1) } : parts.first).reshape(*shape)
  end

  # @return [DComplex] unscaled
  def dft(array, axes = 0...array.ndim, sign: -1)
    Curium.with_device("cpu") do
      axes.reduce(DComplex.cast(array.to("cpu"))) do |result, axis|
        length = array.shape[axis]
        turns = (Int64.new(length, 1).seq * Int64.new(length).seq) % length
        factors = NMath.exp(DComplex.cast(turns) * Complex(0, sign * 2 * Math::PI / length))
        result.swapaxes(axis, -1).mulsum(factors.reshape(length, *[1] * (array.ndim - 1), length), axis: -1)
              .then { _1.transpose(*1...array.ndim, 0).swapaxes(axis, -1) }
      end
    end
  end

  def first_half(spectrum, axis = -1)
    spectrum.swapaxes(axis, -1)[false, 0..(spectrum.shape[axis] / 2)].swapaxes(axis, -1)
  end

  # To within rounding of the greatest element, in the precision of +actual+.
  def assert_near(expected, actual, message = nil)
    assert_equal expected.shape, actual.shape, message
    wanted = expected.to_a.flatten
    tolerance = [SFloat, SComplex].include?(actual.class) ? 1e-5 : 1e-13

    assert_close wanted, actual.to_a.flatten, tolerance, message, floor: wanted.map(&:abs).max
  end
end
