# frozen_string_literal: true

require_relative "choices"
require_relative "computations"
require_relative "effects"
require_relative "machine"
require_relative "summaries"

class RandomProgram
  # Writes a seed's program, and runs each statement as it goes, to learn the types and shapes that the next can use.
  #
  # A portable program computes only what IEEE arithmetic fixes, so every device and every layout gives the same bits.
  class Writer
    include Curium
    include Choices
    include Computations
    include Summaries
    include Effects

    ACTIONS = [Computations, Summaries, Effects].flat_map { _1::WEIGHTS.flat_map { |name, n| [name] * n } }.freeze
    SMALL = [[3, 4, 5], [1, 2, 8], [2, 3, 3], [2, 1, 17], [1, 5, 4]].freeze
    LARGE = [[4, 16, 33], [2, 7, 64], [1, 65, 70], [2, 3, 1100]].freeze
    HUGE = [[3, 40, 1100], [4, 128, 256], [1, 2, 70_001]].freeze

    # Any other error is a fault, of the library's or of the program's.
    ERRORS = [UnallocatedError, NArray::ShapeError, NArray::DimensionError, NArray::CastError, NArray::OperationError,
              LinalgError, ZeroDivisionError, TypeError, RangeError, IndexError, ArgumentError, FrozenError].freeze

    # @param length [Integer] about how many statements to write
    def initialize(seed, portable:, length:)
      @random = ::Random.new(seed)
      @portable = portable
      @left = length
      @lengths = pick(pick([*[SMALL] * 10, *[LARGE] * 9, HUGE]))
      @types = Array.new(3) { pick(TYPES) }
      @machine = Machine.new
      @statements = []
      @enclosing = []
    end

    # A loop may have made its arrays grow.
    def small? = SMALL.include?(@lengths) && arrays.all? { @machine[_1].size < 100_000 }
    def log = @machine.log

    def write
      perform("NArray.srand(#{@random.rand(1000)})")
      2.times { create }
      act while @left > 0
      arrays.each { read(_1) }
      RandomProgram.new(@statements)
    end

    private

    def act
      arrays.empty? ? create : send(pick(ACTIONS))
    end

    def perform(code)
      emit(code)
      evaluate(code)
    end

    def read(code) = perform("see(#{code})")

    # Puts an array in a variable, and logs anything else.
    def compute(code)
      value = evaluate(code) { return emit("#{pick(VARIABLES)} = #{code}") }
      if value.is_a?(NArray) && value.size <= 8 * @lengths.reduce(:*) * (small? ? 2 : 1)
        @latest = variable_for(value)
        @machine[@latest] = value
        emit("#{@latest} = #{code}")
      else
        @machine.try { @machine.see(value) }
        emit("see(#{code})")
      end
    end

    def emit(statement)
      @left -= 1
      @statements << statement
    end

    # The block runs if the code raises.
    def evaluate(code)
      @machine.run(code)
    rescue *ERRORS => e
      log << e.class.name
      yield if block_given?
    end

    # A loop mostly keeps its variables' types and shapes, so that each turn repeats the operations of the last.
    def variable_for(array)
      alike = arrays.select { @machine[_1].instance_of?(array.class) && @machine[_1].shape == array.shape }
      return pick(VARIABLES.reject { @machine[_1] }) || pick(VARIABLES) unless @loop

      unused = VARIABLES - RandomProgram.new(@loop + @statements).to_s.scan(/\b[a-h]\b/).map(&:to_sym)
      pick(chance?(2) ? alike : unused) || pick(alike + unused) || pick(VARIABLES)
    end

    # Writes a block of up to +most+ actions, and then what the given block adds.
    def enclose(name, argument = nil, most: 4, &ending)
      return if @enclosing.size > 2

      outer = @statements
      block = Block.new(name, argument, @statements = [])
      @enclosing << name
      @machine.public_send(name, *argument) { fill(block, most, &ending) }
      @enclosing.pop
      (@statements = outer) << block
    end

    def fill(block, most)
      return @machine.run(RandomProgram.new(block.statements).source) if block.name == :repeat && @machine.i > 0

      @loop = block.statements if block.name == :repeat
      @random.rand(1..most).times { act }
      block_given? ? yield : perform("nil")
    ensure
      @loop = nil if block.name == :repeat
    end
  end
end
