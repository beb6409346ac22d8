# frozen_string_literal: true

class RandomProgram
  # The Writer's actions that make arrays element by element, or by moving elements.
  module Computations
    WEIGHTS = { create: 4, create_edges: 3, unary: 5, binary: 14, formula: 8, reflected: 3, function: 3, choose: 3,
                cast: 3, take_view: 10, broadcast: 1, arrange: 4, join: 2, convert: 1, transform: 1 }.freeze

    UNARY = %i[-@ ~ square sign floor ceil round trunc rint conj real imag isnan isinf isfinite dup reciprocal].freeze
    BINARY = %i[+ + + - - * * * / % & | ^ << >> < <= > >= eq ne].freeze
    FUNCTIONS = %i[sin cos exp log log1p tanh sqrt atan].freeze

    private

    def create
      shape = any_shape
      values = pick(["(Int32.new(#{shape}).seq(#{@random.rand(99)}, #{@random.rand(7..99)}) % 23 - 9)",
                     "Int32.new(#{shape}).rand(-9, 14)", "SFloat.new(#{shape}).rand(-9, 14)"])
      values = "SFloat.new(#{shape}).rand_norm" if !@portable && chance?(5)
      code = "#{chance?(2) ? values : "(#{values} * 0.375)"}.cast_to(#{type})"
      code = "#{type}.#{pick(%w[zeros ones])}(#{shape})" if chance?(8)
      compute(chance?(3) ? code : "#{code}.evaluate")
    end

    def create_edges
      shape = any_shape
      name = pick(Choices::TYPES)
      edges = ExactArithmetic.edge_elements(Curium.const_get(name)).select(&:finite?).sample(11, random: @random)
      places = "Int32.new(#{shape.reduce(1, :*)}).seq % #{edges.size}"
      compute("#{name}[#{list(edges)}][#{places}].reshape(#{shape})")
    end

    def unary
      with_array do |name, array|
        names = UNARY.select { array.respond_to?(_1) }
        names << :abs if array.respond_to?(@portable ? :< : :abs)
        compute("#{name}.#{pick(names)}")
      end
    end

    def binary
      with_array do |name, array|
        if array.respond_to?(:**) && chance?(15)
          exponent = pick(array.respond_to?(:<<) ? [2, 3, -3, 129, 300] : [2, 3])
          next compute("#{name} ** #{exponent}")
        end

        compute("#{name}.#{pick(BINARY.select { array.respond_to?(_1) })}(#{operand(array.shape)})")
      end
    end

    def formula = with_array(:square) { |name, array| compute(chain(name, array.shape)) }

    # Several operators, with temporaries that no variable holds.
    def chain(code, shape)
      @random.rand(1..4).times.reduce(code) do |left, _|
        right = operand(shape)
        right = "(#{code} * #{right})" if chance?(4)
        "(#{left} #{pick(%w[+ - *])} #{right})"
      end
    end

    def reflected
      with_array(:square) do |name, array|
        left = number
        operators = array.respond_to?(:<) && !left.end_with?("i)") ? %w[+ - * / % < >=] : %w[+ - * /]
        compute("#{left} #{pick(operators)} #{name}")
      end
    end

    def function
      with_array(@portable ? :< : :square) do |name, _|
        compute("NMath.#{@portable ? :sqrt : pick(FUNCTIONS)}(#{name})")
      end
    end

    def choose
      with_array do |name, array|
        next compute("#{name}.clip(-2, #{pick(%w[3 7 nil])})") if array.respond_to?(:clip) && chance?(4)

        compute("Curium.where(#{mask(name, array)}, #{name}, #{operand(array.shape)})")
      end
    end

    def cast = with_array { |name, _| compute("#{name}.cast_to(#{type})") }
    def take_view = with_array { |name, array| compute(view(name, array)) }
    def broadcast = with_array { |name, array| compute("#{name}.broadcast_to(#{[2, *array.shape]})") }

    def arrange
      with_array do |name, array|
        along = "axis: #{axis(array)}"
        calls = ["reshape(#{array.shape.rotate})", "reshape(#{array.shape.rotate})", "tile(2)", "repeat(2, #{along})",
                 "roll(#{@random.rand(-3..3)}, #{along})", "pad(1, mode: :#{pick(%w[constant edge reflect wrap])})",
                 "triu", "tril(-1)", "delete(0, #{axis(array)})", "insert(0, 1, #{along})"]
        calls << "diff(#{along})" if array.respond_to?(:diff)
        compute("#{name}.#{pick(calls)}")
      end
    end

    def join
      with_array do |name, array|
        other = pick(arrays.select { @machine[_1].shape == array.shape })
        compute(pick(["#{name}.concatenate(#{other}, axis: #{axis(array)})", "NArray.vstack([#{name}, #{other}])",
                      "#{type}[#{name}, #{other}.reshape(#{name}.shape)]"])) # a loop may change their shapes
      end
    end

    def convert
      with_array do |name, array|
        next if array.size > 5000 || array.ndim.zero?

        compute(pick(["#{type}.cast(#{name}.to_a)", "#{name}.new_zeros.copy_from(#{name}.pin)",
                      "#{name}.new_ones.copy_from(#{name}.to('cpu'))"]))
      end
    end

    def transform
      return if @portable

      with_array(:square) { |name, _| compute("FFT.#{pick(%w[fft ifft rfft irfft])}(#{name})") }
    end
  end
end
