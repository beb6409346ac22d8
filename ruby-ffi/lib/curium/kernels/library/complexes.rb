# frozen_string_literal: true

# By Ruby's own formulas, so that the results are the same.
module Complexes
  def real = part(self, 0)
  def imag = part(self, 1)
  def rect = [real, imag]
  def polar = [abs, arg]
  def real? = false
  def integer? = false
  def to_c = self
  def +@ = self
  def -@ = make_complex(-real, -imag)
  def conj = make_complex(real, -imag)
  def abs = Math.hypot(real, imag)
  def abs2 = (real * real) + (imag * imag)
  def arg = Math.atan2(imag, real)
  def zero? = real.zero? & imag.zero?
  def finite? = real.finite? & imag.finite?
  def infinite? = (1 if real.infinite? || imag.infinite?)
  def ==(other) = other.is_a?(Numeric) && ((real == other.real) & (imag == other.imag))
  def +(other) = make_complex(real + other.real, other.real? ? imag : imag + other.imag)
  def -(other) = make_complex(real - other.real, other.real? ? imag : imag - other.imag)
  def fdiv(other) = make_complex(real.to_f, imag.to_f) / other
  def quo(other) = self / other

  def *(other)
    return make_complex(real * other, imag * other) if other.real?

    re = (real * other.real) - (imag * other.imag)
    im = (real * other.imag) + (imag * other.real)
    re.unordered?(im) ? careful_product(other) : make_complex(re, im)
  end

  def careful_product(other)
    make_complex(product(real, other.real) - product(imag, other.imag),
                 product(real, other.imag) + product(imag, other.real))
  end

  # Here 0 times infinity is 0.
  def product(x, y)
    plain = x * y
    plain.integer? ? plain : choose(plain.nan? & !x.unordered?(y), like(0.0, plain), plain)
  end

  def /(other)
    return make_complex(ratio(real, other), ratio(imag, other)) if other.real?

    re, im = other.rect
    check_rational(other) if re.integer? && im.integer?
    re.abs > im.abs ? over_flat(im.fdiv(re), re) : over_steep(re.fdiv(im), im)
  end

  def over_flat(slope, re) = make_complex(real + (imag * slope), imag - (real * slope)) / (re * (1 + (slope * slope)))
  def over_steep(slope, im) = make_complex((real * slope) + imag, (imag * slope) - real) / (im * (1 + (slope * slope)))

  def ratio(x, y)
    check_rational(y) if x.integer? && y.integer?
    x.fdiv(y)
  end

  # Ruby's Rationals are Floats here, which will not do for +map+.
  def check_rational(divisor)
    exact_mode? ? refuse_here("a Rational") : fail_if(divisor.zero?, ZeroDivisionError, "divided by 0")
  end

  def **(other)
    result = power(other)
    is_special = !result.finite? | (zero? & !other.integer?)
    fail_if(is_special, RangeError, "Ruby has rules of its own there") if exact_mode?
    result
  end

  def power(other)
    return (other < 0 ? 1.0 / self : self).whole_power(other.abs) if other.integer?
    return Complex.polar(abs**other, arg * other) if other.real?
    return make_complex(0.0**other.real, 0.0) if zero?

    complex_power(*other.rect)
  end

  def complex_power(re, im)
    logarithm = Math.log(abs)
    Complex.polar(Math.exp((re * logarithm) - (im * arg)), (arg * re) + (im * logarithm))
  end

  def whole_power(count)
    return make_complex(1, 0) if count == 0
    return self * self if known?(count) && count == 2

    result = factor = self
    count -= 1
    until count == 0
      while count.even?
        count /= 2
        factor = factor.squared
      end
      result *= factor
      count -= 1
    end
    result
  end

  def squared = make_complex((real * real) - (imag * imag), 2 * real * imag)
end
