# frozen_string_literal: true

# Integers wrap at their width, but for +map+, where the operators fail in its place.
module Integers
  def integer? = true
  def finite? = true
  def infinite? = nil
  def to_i = self
  def ord = self
  def to_f = known?(self) ? self * 1.0 : convert(self, :Float)
  def widened = self + firm_of(0)
  def -@ = 0 - self
  def ~ = device(:bit_not, self)
  def abs = choose(self < 0, -self, self)
  def succ = self + 1
  def pred = self - 1
  def even? = self & 1 == 0
  def odd? = self & 1 == 1
  def [](bit) = choose(bit < 0, 0, (self >> bit.abs) & 1)
  def allbits?(mask) = self & mask == mask
  def anybits?(mask) = self & mask != 0
  def nobits?(mask) = self & mask == 0
  def arg = choose(self < 0, Math::PI, 0)
  def floor(digits = 0) = in_units(digits) { |unit| self - (self % unit) }
  def ceil(digits = 0) = in_units(digits) { |unit| self + ((unit - (self % unit)) % unit) }
  def truncate(digits = 0) = in_units(digits) { |unit| self - remainder(unit) }
  def round(digits = 0) = in_units(digits) { |unit| (widened + ((self <=> 0) * (unit / 2))).truncate(digits) }
  def fdiv(other) = exact_float / (other.is_a?(Integer) ? other.exact_float : other)
  def div(other) = other.integer? ? self / other : exact_float.div(other)
  def divmod(other) = other.integer? ? [self / other, self % other] : exact_float.divmod(other)
  def ceildiv(other) = -(-self).div(other)
  def lcm(other) = zero? | other.zero? ? 0 : (self / gcd(other) * other).abs
  def power_of_two? = known?(self) && self > 0 && self & (self - 1) == 0
  def check_divisor = fail_if(zero?, ZeroDivisionError, "divided by 0")

  # Ruby's divisions keep some of the bits that a Float lacks.
  def exact_float
    fail_if((self > 2**53) | (self < -(2**53)), RangeError, "a Float does not hold it") if exact_mode?
    to_f
  end

  def in_units(digits)
    refuse_here("rounding to fewer than -18 digits, or not to a constant") unless known?(digits) && digits >= -18
    digits < 0 ? yield(10**-digits) : self
  end

  def /(other)
    return to_f / other unless other.integer?
    return self >> (other.bit_length - 1) if other.power_of_two?
    return -self if exact_mode? && other == -1

    rest = remainder(other)
    quotient = device(:divide, self, other)
    choose((rest != 0) & ((rest < 0) ^ (other < 0)), device(:subtract, quotient, 1), quotient)
  end

  def %(other)
    return to_f % other unless other.integer?
    return self & (other - 1) if other.power_of_two?

    rest = remainder(other)
    choose((rest != 0) & ((rest < 0) ^ (other < 0)), device(:add, rest, other), rest)
  end

  def remainder(other)
    return exact_float.remainder(other) unless other.integer?

    other.check_divisor
    device(:modulo, self, other)
  end

  def **(other)
    return choose(zero? & other.nan?, 0.0, to_f**other) unless other.integer?

    fail_if(other < 0, RangeError, "an Integer to a negative power is a Rational; make the base a Float")
    return self * self if known?(other) && other == 2

    fail_if(device(:power, to_f, other).abs > 9.2e18, RangeError, "an Integer overflows") if exact_mode?
    device(:power, self, other)
  end

  def pow(exponent, modulus = nil)
    return self**exponent unless modulus

    fail_if(exponent < 0, RangeError, "pow with a modulus needs an exponent of 0 or more")
    fail_if(modulus.widened.abs > 3_037_000_500, RangeError, "pow needs a modulus whose square fits in 64 bits")
    base = widened % modulus
    result = 1 % modulus
    while exponent > 0
      result = result * base % modulus if exponent.odd?
      base = base * base % modulus
      exponent >>= 1
    end
    result
  end

  def <<(other) = other < 0 ? shifted_right(-other) : shifted_left(other)
  def >>(other) = other < 0 ? shifted_left(-other) : shifted_right(other)
  def shifted_right(count) = device(:shift_right, self, like(choose(count > 64, 64, count), self))

  def shifted_left(count)
    result = device(:shift_left, self, like(choose(count > 64, 64, count), self))
    fail_if(result.shifted_right(count) != self, RangeError, "an Integer overflows") if exact_mode?
    result
  end

  def bit_length
    rest = choose(self < 0, ~self, self).widened
    [32, 16, 8, 4, 2, 1].sum do |bits|
      taken = choose(rest >> bits != 0, bits, 0)
      rest = rest.shifted_right(taken)
      taken
    end + convert(rest, :Int64)
  end

  def gcd(other)
    first = abs
    second = other.abs
    first, second = second, device(:modulo, first, second) until second.zero?
    first.abs
  end
end

# An Integer's loops.
module Counting
  def times
    index = firm_of(0)
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(last)
    count_through(last.floor, 1) { yield _1 }
    self
  end

  def downto(last)
    count_through(last.ceil, -1) { yield _1 }
    self
  end

  # It never steps past the limit, where the index could wrap.
  def count_through(limit, stride)
    index = widened
    more = limit.nil? || (stride > 0 ? index <= limit : index >= limit)
    while more
      yield index
      more = limit.nil? || index.room_for?(stride, limit)
      index += stride
    end
  end

  def room_for?(stride, limit)
    return self != limit if known?(stride) && stride.abs == 1

    convert(stride > 0 ? device(:subtract, limit, self) : device(:subtract, self, limit), :UInt64) >= stride.abs
  end
end
