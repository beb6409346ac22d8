# frozen_string_literal: true

require "curium"

# A result in brief, so that libraries can compare theirs: its size, its root mean square, and a spread of its
# elements. peers/serve.py takes the same.
module Fingerprint
  SAMPLES = 1000
  STRIDE = 2_654_435_761 # a prime, so that the samples fall in all rows and columns
  TOLERANCE = 1e-3

  def self.of(result)
    array = result.is_a?(Curium::NArray) ? result.flatten : Curium::DFloat[result]
    values = Curium::DFloat.cast(complex?(array) ? array.real + array.imag : array)
    { size: values.size, rms: Math.sqrt((values**2).mean),
      samples: values[Curium::Int64.new(SAMPLES).seq * STRIDE % values.size].to_a }
  end

  # @param random [Boolean] whether they only come from one distribution
  def self.agree?(own, other, random: false, tolerance: TOLERANCE)
    errors = own[:samples].zip(other[:samples]).map { |a, b| random ? 0 : (a - b)**2 }
    own[:size] == other[:size] &&
      [(own[:rms] - other[:rms]).abs, Math.sqrt(errors.sum / SAMPLES)].all? { _1 <= tolerance * own[:rms] }
  end

  def self.complex?(array) = (array in Curium::SComplex | Curium::DComplex)
  private_class_method :complex?
end
