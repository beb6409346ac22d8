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
  def to_i = whole(self)
  def truncate = to_i
  def floor = whole(device(:floor, self))
  def ceil = whole(device(:ceil, self))
  def check_divisor = fail_if(zero?, ZeroDivisionError, "divided by 0")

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
    quotient = whole(device(:round, (self - exact) / other))
    [choose(other * exact < 0, quotient - 1, quotient), rest]
  end

  def %(other)
    other.check_divisor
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

  def round(digits = 0)
    refuse_here("`round` to other than 0 to 14 digits, as a constant") unless known?(digits) && digits.between?(0, 14)
    return whole(device(:round, self)) if digits == 0
    return self if zero? | !finite? | (digits >= decimal_places)

    scale = 10.0**digits
    rounded = device(:round, abs * scale)
    device(:copysign, choose((rounded + 0.5) / scale <= abs, rounded + 1, rounded) / scale, self)
  end

  # Ruby's estimate of how many it has, at most.
  def decimal_places
    exponent = device(:exponent, self)
    17 - choose(exponent > 0, exponent / 4, -(-exponent / 3) - 1)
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
