# frozen_string_literal: true

# Where Ruby's result would be a Complex or a big Integer, these raise.
module Floats
  def integer? = false
  def to_f = self
  def nan? = device(:is_nan, self)
  def finite? = device(:is_finite, self)
  def infinite? = (self <=> 0 if device(:is_inf, self))
  def -@ = device(:negate, self)
  def abs = device(:abs, self)
  def /(other) = device(:divide, self, other)
  def quo(other) = self / other
  def fdiv(other) = self / other
  def to_i = whole(tap(&:check_truncation))
  def arg = nan? ? self : choose(device(:copysign, 1.0, self) < 0, Math::PI, 0)
  def check_divisor = fail_if(zero?, ZeroDivisionError, "divided by 0")

  # See Margins. Whole numbers are the steps.
  def near_step? = device(:less_equal, (self - device(:round, self)).abs, margin_of(self))
  def check_step = inexact?(self) && fail_if(near_step?, RangeError, "it depends on the last bits")
  def check_truncation = inexact?(self) && choose(abs < 0.5, 0.5, self).check_step

  def whole(rounded)
    fail_if(!((rounded >= -(2.0**63)) & (rounded < 2.0**63)), FloatDomainError, "this Float is no Integer of 64 bits")
    convert(rounded, :Int64)
  end

  def div(other)
    other.check_divisor
    (self / other).floor
  end

  def divmod(other)
    rest = self % other
    exact = device(:modulo, self, other)
    quotient = device(:round, (self - exact) / other)
    [whole(choose(other * exact < 0, quotient - 1, quotient)), rest]
  end

  def %(other)
    other.check_divisor
    (self / other).check_step if inexact?(self) || (other.is_a?(Float) && inexact?(other))
    rest = device(:modulo, self, other)
    choose(other * rest < 0, rest + other, rest)
  end

  def remainder(other)
    rest = self % other
    return rest unless (rest != 0) & (((self < 0) & (other > 0)) | ((self > 0) & (other < 0)))

    other.infinite? ? self : rest - other
  end

  def **(other)
    return self * self if known?(other) && other == 2

    unless other.integer?
      fail_if((self < 0) & (device(:round, other) != other), Math::DomainError,
              "a negative number to a fractional power is a Complex")
    end
    device(:power, self, other)
  end

  def float_steps(limit, stride, excludes_limit)
    count = step_count(limit, stride, excludes_limit)
    index = 0.0
    while index < count
      value = choose(index == 0, self, (index * stride) + self)
      value = stride > 0 ? value.at_most(limit) : value.at_least(limit) unless excludes_limit
      yield value
      index += 1
    end
  end

  # Ruby's rule, which allows for the rounding of the three numbers.
  def step_count(limit, stride, excludes_limit)
    return choose(stride > 0 ? self <= limit : self >= limit, 1.0, 0.0) if stride.infinite?

    steps = (limit - self) / stride
    slack = device(:minimum, (abs + limit.abs + (limit - self).abs) / stride.abs * Float::EPSILON, 0.5)
    return choose(steps < 0, 0.0, device(:floor, steps + slack) + 1) unless excludes_limit

    steps <= 0 ? 0.0 : count_before(limit, stride, choose(steps < 1, 0.0, device(:floor, steps - slack)) + 1)
  end

  def count_before(limit, stride, count)
    following = (count * stride) + self
    choose(self < limit ? following < limit : following > limit, count + 1, count)
  end
end

# A Float's roundings, to an Integer or to decimal places.
module Rounding
  def floor(digits = 0)
    scaled = scaled_to(digits).tap(&:check_step)
    return whole(device(:floor, scaled)) if digits == 0
    return self if keeps?(digits)

    lower = device(:floor, scaled)
    choose((lower + 1) / (10.0**digits) > self, lower, lower + 1) / (10.0**digits)
  end

  def ceil(digits = 0)
    scaled = scaled_to(digits).tap(&:check_step)
    return whole(device(:ceil, scaled)) if digits == 0

    keeps?(digits) ? self : device(:ceil, scaled) / (10.0**digits)
  end

  def truncate(digits = 0)
    return to_i if known?(digits) && digits == 0

    self < 0 ? ceil(digits) : floor(digits)
  end

  def round(digits = 0)
    scaled = scaled_to(digits)
    (scaled + 0.5).check_step if inexact?(self)
    return whole(device(:round, self)) if digits == 0
    return self if keeps?(digits)

    scale = 10.0**digits
    rounded = device(:round, scaled.abs)
    device(:copysign, choose((rounded + 0.5) / scale <= abs, rounded + 1, rounded) / scale, self)
  end

  def scaled_to(digits)
    refuse_here("rounding to other than 0 to 14 digits, as a constant") unless known?(digits) && digits.between?(0, 14)
    digits == 0 ? self : self * (10.0**digits)
  end

  def keeps?(digits) = zero? | !finite? | (digits >= decimal_places)

  # Ruby's estimate of how many it has, at most.
  def decimal_places
    exponent = device(:exponent, self)
    17 - choose(exponent > 0, exponent / 4, -(-exponent / 3) - 1)
  end
end
