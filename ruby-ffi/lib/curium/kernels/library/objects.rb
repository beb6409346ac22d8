# frozen_string_literal: true

# What every value has.
module Objects
  def ! = truth_of(self) ^ true
  def ==(other) = same?(self, other)
  def !=(other) = !(self == other) # rubocop:disable Style/InverseMethods -- it is that method
  def ===(other) = self == other
  def nil? = same?(nil, self)
  def is_a?(type) = type === self # rubocop:disable Style/CaseEquality -- it is that method
  def instance_of?(type) = class_of(self) == type
  def itself = self
  def dup = self
  def freeze = self
  def then = yield(self)

  def tap
    yield self
    self
  end
end

# Kernel's, which are called with no receiver.
module Functions
  def loop
    yield while true # rubocop:disable Style/InfiniteLoop -- it is that method
  end

  def Float(number) = number.to_f
  def Integer(number) = number.to_i

  def Complex(real, imaginary = 0)
    real.real? && imaginary.real? ? make_complex(real, imaginary) : real + (imaginary * make_complex(0, 1))
  end

  # The root of a Float may be one too large.
  def integer_sqrt(number)
    whole = number.to_i.widened
    root = Math.sqrt(whole).floor
    choose(root > whole / root.at_least(1), root - 1, root)
  end

  def complex_rect(real, imaginary = 0) = make_complex(real, imaginary)
  def complex_polar(length, angle = 0) = make_complex(length * Math.cos(angle), length * Math.sin(angle))

  def rand(limit = nil)
    return convert(random_bits >> 11, :Int64) * (0.5**53) if limit.nil?
    return limit.begin.rand_up_to(limit.end, limit.exclude_end?) if limit.is_a?(Range)

    refuse_here("`rand` of a Float", "use rand(0.0..limit)") unless limit.integer?
    0.rand_up_to(limit, true)
  end
end
