# frozen_string_literal: true

require_relative "../errors"
require_relative "../traced_number"
require_relative "../kernel_function"
%w[values types opcodes listing bytecode builder assembler error_scale merge flow frame loop network readings
   library].each { require_relative _1 }
Dir.glob("translation/*.rb", base: __dir__).each { require_relative _1 }

module Curium
  module Kernels
    # Turns a block into scalar code, by running its bytecode on values that stand for Ruby's. What is known is
    # computed now, and the rest becomes instructions. Neither it nor what it requires needs the C library.
    class Translator
      include Instructions
      include Calls
      include Dispatch
      include Definitions
      include Folding
      include Operators
      include Comparisons
      include Margins
      include Primitives
      include LocalArrays
      include ArrayMemory
      include GivenArrays
      include Captures
      include Constants
      include Objects
      include Results

      # What a translation has found out too late, for the next: the paths of captured numbers that must be part of
      # the code, the loops to unroll or keep, and the elements of each Array that needs memory.
      Hints = Struct.new(:pins, :loops, :arrays)

      # The code, or why there is none, and the readings on which that depends.
      Outcome = Struct.new(:code, :refusal, :readings)

      # The source of the input that has 64 random bits for each point.
      SEED = -1

      # @param mode [Symbol] +:kernel+, +:parallel+ or +:map+, which has Ruby's own numbers and no side effects,
      #   and whose last argument is not the block's, but each point's budget of iterations
      # @param types [Array<Symbol, nil>] for each argument, its element type, or nil if it is no array
      # @return [Outcome]
      def self.translate(mode, block, arguments, types)
        hints = Hints.new([], {}, {})
        outcome = nil
        outcome = catch(:restart) { new(mode, [block, *arguments], types, hints).outcome } until outcome
        outcome
      end

      attr_reader :flow, :hints

      def initialize(mode, objects, types, hints)
        @mode = mode
        @types = types
        @hints = hints
        @readings = Readings.new(objects, hints.pins)
        @builder = Builder.new
        @flow = Flow.new(@builder)
        @lifted = {}.compare_by_identity
        @loops = []
        @array_uses = {}
        @splits = @calls = 0
        @is_budgeted = false
      end

      def outcome
        Outcome.new(code, nil, @readings.to_a)
      rescue CompileError => e
        Outcome.new(nil, e.message, @readings.to_a)
      rescue SystemStackError
        Outcome.new(nil, "#{frame.location}: a kernel cannot have calls so deep on this fiber's stack", @readings.to_a)
      end

      # Starts again if unrolling loops would make the value known.
      def unroll_for(value)
        loops = @builder.roots_of(value).map { |number| @loops.find { _1.carries?(number) } }
        return if loops.empty? || !loops.all? || loops.any? { @hints.loops.key?(_1.site) }

        loops.each { @hints.loops[_1.site] = :unroll }
        restart
      end

      # Starts an iteration. In +map+, the first slot has the rest of the budget, and a point that has spent it ends.
      def count_iteration
        return unless exact?

        @is_budgeted = true
        slots[0] = @builder.apply(:subtract, :Int64, slots[0], Known.new(1))
        within = @flow.branch(@builder.apply(:less, :Int64, slots[0], Known.new(0)), taken: false)
        @builder.emit(:return, nil, [])
        @flow.leave
        @flow.resume([within])
      end

      private

      def exact? = @mode == :map

      def restart = throw(:restart)

      def refuse(...) = @flow.refuse(...)

      def code
        block, *given = @readings.given
        bytecode = Bytecode.of(RubyVM::InstructionSequence.of(@readings.object_of(block)))
        @flow.frame = Frame.new(bytecode, nil, 0) # for the location of what is outside the block
        arguments = given.zip(@types).map { |reading, type| argument(reading, type) }
        @flow.slots << (exact? ? arguments.pop : @builder.input(:UInt64, SEED))
        results = @flow.attempt { finish(call_block(lift_reading(block), arguments)) } || types_of_no_results
        Assembler.new(@builder).code("#{@mode}[#{Frame.place(bytecode.path, bytecode.line)}]", results)
      end

      def argument(reading, type)
        return lift_reading(@readings.check(reading)) unless type

        element(@builder.input(type, @mode == :parallel ? nil : reading.index, required: true))
      end
    end
  end
end
