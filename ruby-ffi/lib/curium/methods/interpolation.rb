# frozen_string_literal: true

# Linear interpolation.
module Curium
  # The straight lines between the points <tt>(xp, fp)</tt>, at each +x+. It waits, to check that +xp+ never descends.
  # @param left [Numeric, nil] the value before the first point, or else the first of +fp+
  # @param right [Numeric, nil] the value after the last point, or else the last of +fp+
  # @return [NArray, Numeric] in the shape of +x+
  def self.interp(x, xp, fp, left: nil, right: nil)
    ends = { left:, right: }.map { |name, value| value && Arguments.number(:interp, name.name, value) }
    Functions.compute(:interp, *Operation.arrays_from([x, xp, fp]), *ends).extract
  end
end
