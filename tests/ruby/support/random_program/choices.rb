# frozen_string_literal: true

require_relative "../exact_arithmetic"

class RandomProgram
  # The Writer's random operands, each as the code for it.
  module Choices
    TYPES = %w[Bit Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64
               HFloat BFloat SFloat SFloat SFloat DFloat DFloat DFloat SComplex DComplex].freeze
    NUMBERS = %w[1 2 3 (-2) 7 0.5 (-1.25) 3.7].freeze
    EDGES = %w[0 (-1) (-0.0) 127 300 (2**31) (2**63) (-2**63) 1e30 Float::NAN Float::INFINITY 1.5r (1+2i)].freeze
    LIMITS = ExactArithmetic.edge_numbers.select(&:finite?).map { "(#{_1})" }.freeze
    CHANGING = ["i", "(i + 2)", "(i - 2)", "(i * 0.5)", "(i * 100)", "[2, 3, 0.5, 2**40][i % 4]"].freeze

    private

    def pick(choices) = choices.sample(random: @random)
    def chance?(odds) = @random.rand(odds).zero?
    def type = pick(chance?(5) ? TYPES : @types)
    def number = pick((CHANGING if @loop && chance?(2)) || (chance?(5) ? pick([EDGES, LIMITS]) : NUMBERS))
    def list(items) = items.join(", ")

    # The variables that hold arrays.
    def arrays = VARIABLES.select { @machine[_1].is_a?(Curium::NArray) }

    # Yields a variable and its array, which has the method, if there is one.
    def with_array(method = :size)
      fitting = arrays.select { @machine[_1].respond_to?(method) }
      name = fitting.include?(@latest) && chance?(2) ? @latest : pick(fitting)
      yield name, @machine[name] if name
    end

    def any_shape
      planes, rows, columns = @lengths
      return pick([[], [1], [0], [rows, 0], [0, columns]]) if chance?(25)

      pick([[planes, rows, columns], *[[rows, columns]] * 3, [columns], [columns], [rows, 1], [rows, rows]])
    end

    # An array that broadcasts to the shape: a variable, or a part of one. Else a number.
    def partner(shape)
      candidates = arrays.select { @machine[_1].ndim <= shape.size }
      whole = candidates.select { |name| pairs(name, shape).all? { |has, wanted| [1, wanted].include?(has) } }
      return pick(whole) unless whole.empty? || chance?(3)

      part_of(pick(candidates.select { |name| pairs(name, shape).all? { |has, wanted| has >= wanted } }), shape)
    end

    def pairs(name, shape) = @machine[name].shape.then { _1.zip(shape.last(_1.size)) }

    def part_of(name, shape)
      return name || number if name.nil? || @machine[name].ndim.zero? || shape.include?(0)

      "#{name}[#{list(pairs(name, shape).map { |has, wanted| window(has, wanted) })}]"
    end

    def window(length, wanted)
      first = @random.rand(length - wanted + 1)
      last = first + wanted - 1
      chance?(4) ? "(#{last}..#{first}).step(-1)" : "#{first}..#{last}"
    end

    def operand(shape)
      return "[#{list(Array.new(shape.last) { number })}]" if shape.last&.between?(1, 8) && chance?(12)

      chance?(3) ? number : partner(shape)
    end

    # An index that keeps its axis.
    def index(length)
      return "true" if length.zero? || chance?(3)

      first = @random.rand(length)
      case @random.rand(8)
      when 0 then ":reverse"
      when 1 then "(#{first}..).step(#{@random.rand(2..3)})"
      when 2 then Array.new(@random.rand(1..length.clamp(..12))) { @random.rand(-length...length) }.inspect
      when 3 then positions(length)
      when 4 then pattern([length])
      else window(length, length - first)
      end
    end

    def indices(shape)
      chosen = shape.map { index(_1) }
      axis = @random.rand(shape.size)
      return list(chosen) if shape.one? || shape[axis].zero? || !chance?(3)

      list(chosen.tap { _1[axis] = @loop && chance?(2) ? "i % #{shape[axis]}" : @random.rand(shape[axis]) })
    end

    # An index array, whose positions may repeat.
    def positions(length)
      count = @random.rand(1..length + 3)
      "(#{pick(%w[Int32 Int64 UInt32])}.new(#{count}).seq(#{@random.rand(99)}, #{@random.rand(99)}) % #{length})"
    end

    # A mask that follows from positions.
    def pattern(shape) = "(Int32.new(#{shape}).seq % #{@random.rand(2..4)}).eq(0)"

    # One that may follow from values, and so select nothing.
    def mask(name, array)
      return pattern(array.shape) if chance?(3)

      array.respond_to?(:>) ? "(#{name} > #{pick(NUMBERS)})" : "#{name}.ne(1)"
    end

    def axes(array, most = 2) = Array(0...array.ndim).sample(@random.rand(most + 1), random: @random)
    def axis(array) = @random.rand([array.ndim, 1].max)

    def view(name, array)
      return "#{name}.view" if array.ndim.zero?

      case @random.rand(14)
      when 0, 1 then "#{name}.transpose(#{list(Array(0...array.ndim).shuffle(random: @random))})"
      when 2 then "#{name}.flatten[#{index(array.size)}]"
      when 3 then "#{name}.#{array.ndim < 4 ? "expand_dims(#{@random.rand(array.ndim + 1)})" : 'squeeze'}"
      when 4 then "#{name}.#{pick(array.ndim > 1 ? %w[diagonal diagonal(1) rot90 fliplr flatten] : %w[reverse view])}"
      when 5 then "#{name}[#{mask(name, array)}]"
      else "#{name}[#{indices(array.shape)}]"
      end
    end

    # Small whole numbers, which add up exactly in any order.
    def summable(name, array)
      return name unless @portable && array.respond_to?(:isnan)

      "#{name}#{'.real' if array.respond_to?(:imag)}.cast_to(Int8).cast_to(#{array.class.name.split('::').last})"
    end
  end
end
