# frozen_string_literal: true

# What Integers and Floats share.
module Reals
  def +@ = self
  def real? = true
  def real = self
  def imag = 0
  def conj = self
  def rect = [self, 0]
  def i = make_complex(0, self)
  def to_c = make_complex(self, 0)
  def abs2 = self * self
  def zero? = self == 0
  def nonzero? = (self unless zero?)
  def positive? = self > 0
  def negative? = self < 0
  def eql?(other) = class_of(self) == class_of(other) && self == other
  def unordered?(other) = (is_a?(Float) && nan?) | (other.is_a?(Float) && other.nan?)

  def <=>(other)
    choose(self < other, -1, choose(self > other, 1, 0)) unless unordered?(other)
  end

  def check_order(other) = fail_if(unordered?(other), ArgumentError, "comparison with NaN failed")

  def between?(low, high)
    check_order(low)
    return false if self < low

    check_order(high)
    self <= high
  end

  def clamp(low, high = nil)
    if low.is_a?(Range)
      refuse_here("`clamp` to a Range that excludes its end") if low.exclude_end?
      return clamp(low.begin, low.end)
    end
    low.check_below(high) if low && high
    check_order(low || high)
    lowered = high ? at_most(high) : self
    low ? lowered.at_least(low) : lowered
  end

  def check_below(high)
    fail_if(unordered?(high) | (self > high), ArgumentError, "clamp's least value must not be above its greatest")
  end

  def at_most(other) = whole_with?(other) ? device(:minimum, self, other) : choose(other < self, other, self)
  def at_least(other) = whole_with?(other) ? device(:maximum, self, other) : choose(other > self, other, self)

  # UInt64 and a signed type have no common one that keeps their order.
  def whole_with?(other)
    integer? && other.integer? && !(known?(self) && known?(other)) && !unsigned_64?(self) && !unsigned_64?(other)
  end

  def step(limit = nil, stride = 1, by: nil, to: nil)
    step_through(to || limit, by || stride, false) { yield _1 }
    self
  end

  def step_through(limit, stride, excludes_limit)
    fail_if(stride == 0, ArgumentError, "step can't be 0")
    if integer? && stride.integer? && (limit.nil? || limit.integer?)
      count_through(limit && excludes_limit ? limit.widened - (stride <=> 0) : limit, stride) { yield _1 }
    else
      to_f.float_steps(limit ? limit.to_f : stride * Float::INFINITY, stride.to_f, excludes_limit) { yield _1 }
    end
  end

  # The bias of an Integer is less than the count of choices over 2**64.
  def rand_up_to(high, excludes_high)
    fail_if(excludes_high ? high <= self : high < self, ArgumentError, "rand has no number to choose")
    return self + (Random.rand * (high - self)) unless integer? && high.integer?

    count = high.widened - self + (excludes_high ? 0 : 1)
    self + convert(device(:modulo, random_bits, convert(count, :UInt64)), :Int64)
  end
end
