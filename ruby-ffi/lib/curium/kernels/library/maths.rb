# frozen_string_literal: true

# Math's functions.
module Maths
  def sin(x) = device(:sin, x.to_f)
  def cos(x) = device(:cos, x.to_f)
  def tan(x) = device(:tan, x.to_f)
  def atan(x) = device(:atan, x.to_f)
  def sinh(x) = device(:sinh, x.to_f)
  def cosh(x) = device(:cosh, x.to_f)
  def tanh(x) = device(:tanh, x.to_f)
  def asinh(x) = device(:asinh, x.to_f)
  def exp(x) = device(:exp, x.to_f)
  def expm1(x) = device(:expm1, x.to_f)
  def cbrt(x) = device(:cbrt, x.to_f)
  def erf(x) = device(:erf, x.to_f)
  def erfc(x) = device(:erfc, x.to_f)
  def atan2(y, x) = device(:atan2, y.to_f, x.to_f)
  def hypot(x, y) = device(:hypot, x.to_f, y.to_f)
  def frexp(x) = [device(:mantissa, x.to_f), device(:exponent, x.to_f).widened]
  def log2(x) = device(:log2, within(x, x < 0, "log2 is not defined below 0"))
  def log10(x) = device(:log10, within(x, x < 0, "log10 is not defined below 0"))
  def log1p(x) = device(:log1p, within(x, x < -1, "log1p is not defined below -1"))
  def asin(x) = device(:asin, within(x, x.to_f.abs > 1, "asin is defined from -1 to 1"))
  def acos(x) = device(:acos, within(x, x.to_f.abs > 1, "acos is defined from -1 to 1"))
  def atanh(x) = device(:atanh, within(x, x.to_f.abs > 1, "atanh is defined from -1 to 1"))
  def acosh(x) = device(:acosh, within(x, x < 1, "acosh is not defined below 1"))

  # Ruby's root of -0.0 is 0.0.
  def sqrt(x)
    device(:sqrt, unsigned_float?(x) ? x : within(x, x < 0, "sqrt is not defined below 0").abs)
  end

  def ldexp(x, exponent)
    whole = exponent.to_i
    fail_if((whole < -(2**31)) | (whole >= 2**31), RangeError, "ldexp needs an exponent of 32 bits")
    device(:ldexp, x.to_f, whole)
  end

  # One library gives both logarithms, so that the base's own is 1.
  def log(x, base = nil)
    natural = device(:log, within(x, x < 0, "log is not defined below 0"))
    return natural unless base

    base = within(base, base < 0, "log has no base below 0")
    natural / device(:log, like(base, natural + base))
  end

  def gamma(x)
    is_pole = (x < 0) & (device(:floor, x) == x)
    device(:tgamma, within(x, is_pole, "gamma is not defined at a negative integer"))
  end

  def lgamma(x)
    x = within(x, x == -Float::INFINITY, "lgamma is not defined at -Infinity")
    whole = device(:floor, x)
    is_negative = x.zero? ? 1 / x < 0 : (x < 0) & (whole != x) & (whole % 2).positive?
    [device(:lgamma, x), choose(is_negative, -1, 1)]
  end

  def within(x, is_outside, text)
    fail_if(is_outside, Math::DomainError, text)
    x.to_f
  end
end
