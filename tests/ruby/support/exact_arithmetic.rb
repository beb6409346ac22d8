# frozen_string_literal: true

require_relative "element_model"

# An oracle for the binary operators that shares no rule with the library. It works each element out in Integers and
# Rationals, and converts only the result.
module ExactArithmetic
  COMPARISONS = { eq: :==, ne: :!=, "<": :<, "<=": :<=, ">": :>, ">=": :>= }.freeze
  ARITHMETIC = %i[+ - * / %].freeze
  INTEGRAL = %i[** & | ^ << >>].freeze
  OPERATORS = [*COMPARISONS.keys, *ARITHMETIC, *INTEGRAL].freeze

  # The library gave another value.
  class Mismatch < StandardError; end

  # An element, with the type of its array; or a Ruby number, with nil.
  Term = Struct.new(:value, :type)

  module_function

  # Numbers on both sides of every type's limits.
  def edge_numbers
    powers = [7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64].flat_map { |bits| [-1, 0, 1].map { (2**bits) + _1 } }
    whole = [0, 1, 2, 3, 64, 129, 300, 100_000, (2**70) + 1, *powers]
    fractions = [0.1, 0.5, 2.5, 1e-10, 1e-50, 1e9, 1e300, 2.0**53, 2.0**63, 2.0**64, Float::INFINITY]
    (whole + fractions).flat_map { [_1, -_1] } << Float::NAN
  end

  # The elements of the type that lie at its own edges, and at those of the others.
  def edge_elements(type)
    return ElementModel.samples(type) unless ElementModel::FORMATS.key?(type) || type.name.include?("Int")

    numbers = if ElementModel::FORMATS.key?(type)
                edge_numbers + [type::MAX, type::MIN]
              else
                edge_numbers.grep(ElementModel.range(type)).grep(Integer)
              end
    numbers.map { ElementModel.convert(type, _1) }.uniq
  end

  # Raises Mismatch unless +result+ is right. The operands are real arrays, Ruby Arrays or numbers.
  def check(operator, left, right, result)
    pairs = [left, right].map { terms(_1, result.shape) }.transpose
    pairs.zip(result.flatten.to_a) do |(a, b), found|
      next if right?(operator, a, b, result.class, found)

      raise Mismatch, "#{a.type}(#{a.value}) #{operator} #{b.type}(#{b.value}) gave #{result.class}(#{found})"
    end
  end

  def terms(operand, shape)
    return [Term.new(operand, nil)] * shape.reduce(1, :*) if operand.is_a?(Numeric)
    return operand.broadcast_to(shape).flatten.to_a.map { Term.new(_1, operand.class) } if operand.is_a?(Curium::NArray)

    listed = operand.flatten
    places = Curium::Int32.new(Curium::NArray.array_shape(operand)).seq.broadcast_to(shape)
    places.flatten.to_a.map { Term.new(listed[_1], nil) }
  end

  def right?(operator, a, b, type, found)
    return found == (compare(COMPARISONS[operator], a, b) ? 1 : 0) if COMPARISONS.key?(operator)

    unless ElementModel::FORMATS.key?(type)
      wrapped = ElementModel.convert(type, integer_result(operator, a.value, b.value))
      return found == wrapped
    end
    return true if operator == :** && !(a.value.abs == 1 && b.value.is_a?(Integer))

    readings(a, type).product(readings(b, type)).any? { near?(type, float_result(operator, *_1), found) }
  end

  def compare(operator, *terms)
    values = terms.zip(terms.reverse).map { |term, other| as_compared(term, other.type) }
    if values.all?(&:finite?)
      values.map(&:to_r).reduce(operator)
    else
      values.map { _1.finite? ? 0.0 : _1 }.reduce(operator)
    end
  end

  # A Ruby Float names the element that it rounds to, unless that is 0 or infinite.
  def as_compared(term, beside)
    return term.value unless term.type.nil? && term.value.is_a?(Float) && ElementModel::FORMATS.key?(beside)

    rounded = ElementModel.convert(beside, term.value)
    rounded.finite? && !rounded.zero? ? rounded : term.value
  end

  def integer_result(operator, a, b)
    case operator
    when :/ then Rational(a, b).truncate
    when :% then a - (b * Rational(a, b).truncate)
    when :** then if b.negative?
                    Rational(1, a.abs == 1 ? a.pow(b % 2) : 2 * a).truncate
                  else
                    a.pow(b, 2**64)
                  end
    when :<<, :>> then a.public_send(operator, b.between?(0, 200) ? b : 200)
    else a.public_send(operator, b)
    end
  end

  # An operand may be taken with as many digits as the arithmetic has, but for an Integer that is less than a double's.
  def readings(term, type)
    working = type == Curium::DFloat ? [type] : [Curium::SFloat, Curium::DFloat]
    working -= [Curium::SFloat] if term.type.nil? && term.value.is_a?(Integer)
    rounded = working.map { ElementModel.convert(_1, term.value) }
    [term.value, *rounded.select { _1.finite? && _1.abs >= Curium::SFloat::MIN }].uniq
  end

  def float_result(operator, a, b)
    return b.even? ? 1 : a if operator == :** && b.is_a?(Integer)
    return Float::NAN if operator == :**
    return special_result(operator, a.to_f, b.to_f) unless a.finite? && b.finite? && !b.zero?

    operator == :% ? a.to_r - (b.to_r * (a.to_r / b.to_r).truncate) : a.to_r.public_send(operator, b.to_r)
  end

  def special_result(operator, a, b)
    return a.public_send(operator, b) unless operator == :%

    a.finite? && b.infinite? ? a : Float::NAN
  end

  # A result that is computed in a wider type is rounded there first, which may tip a tie.
  def near?(type, exact, found)
    return exact.nan? ? found.nan? : exact == found unless exact.finite?

    slack = { 2 => 2r**-22, 4 => 2r**-52, 8 => 0 }.fetch(type::ELEMENT_BYTE_SIZE)
    [1, 1 - slack, 1 + slack].any? { ElementModel.convert(type, exact.to_r * _1) == found }
  end
end
