# frozen_string_literal: true

# What each element type makes of a number, worked out in plain Ruby.
module ElementModel
  # The digits of each float type, and the least and the greatest exponent, as Math.frexp counts them.
  FORMATS = { Curium::HFloat => [11, -13, 16], Curium::BFloat => [8, -125, 128],
              Curium::SFloat => [24, -125, 128], Curium::DFloat => [53, -1021, 1024] }.freeze
  PARTS = { Curium::SComplex => Curium::SFloat, Curium::DComplex => Curium::DFloat }.freeze

  module_function

  # Floats are rounded to even. An integer type wraps an Integer, and saturates a Float.
  def convert(type, number)
    return number.zero? ? 0 : 1 if type == Curium::Bit
    return Complex(*number.rect.map { convert(PARTS[type], _1) }) if PARTS.key?(type)
    return round(number, *FORMATS[type]) if FORMATS.key?(type)

    number.is_a?(Float) ? saturate(number, range(type)) : wrap(number, range(type))
  end

  def bits(type) = Integer(type.name[/\d+/])

  def range(type)
    count = 2**bits(type)
    type.name.include?("UInt") ? 0..(count - 1) : (-count / 2)..((count / 2) - 1)
  end

  def epsilon(type) = 2.0**(1 - FORMATS.fetch(PARTS.fetch(type, type)).first)

  # Elements of the type, among them its edge cases.
  def samples(type)
    return [0, 1] if type == Curium::Bit
    return [1 + 2i, -0.5 + 0.25i, 3 - 4i, -2.5 - 1.5i, 0.75i, 2 + 0i].map { convert(type, _1) } if PARTS.key?(type)

    edges = if FORMATS.key?(type)
              [-0.0, 0.5, -1.5, 2.5, 0.1, Float::INFINITY, -Float::INFINITY, Float::NAN]
            else
              range(type).minmax
            end
    [0, 1, -1, 2, 3, -7, 100, *edges].map { convert(type, _1) }
  end

  def wrap(integer, range) = ((integer - range.begin) % range.size) + range.begin

  def saturate(float, range) = float.nan? ? 0 : float.clamp(range).truncate

  def round(number, digits, least, greatest)
    return number.to_f if number.zero? || !number.finite?

    exact = number.abs.to_r
    exponent = exact.numerator.bit_length - exact.denominator.bit_length
    unit = 2r**([exact >= 2r**exponent ? exponent + 1 : exponent, least].max - digits)
    size = (exact / unit).round(half: :even) * unit
    (size < 2**greatest ? size.to_f : Float::INFINITY) * (number <=> 0)
  end
end
