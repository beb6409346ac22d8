# frozen_string_literal: true

module Curium
  module Kernels
    # The instructions of some {Bytecode}, with jumps that name positions.
    class Listing
      JUMPS = %i[jump branch_if branch_unless branch_nil].freeze
      LOCAL = /\A\d+ (?:trace_)?[gs]et(?:local|blockparam)\w* +"?(.*?)"?@\d+/

      # +repeats+ marks a jump that decides whether a loop goes on.
      Instruction = Struct.new(:name, :operands, :line, :repeats) do
        prepend Unique

        def jump? = JUMPS.include?(name)
      end

      # @return [Array<Instruction>]
      attr_reader :instructions

      # @return [Hash{Symbol => Integer}]
      attr_reader :labels

      # @param body [Array] as +to_a+ of the code has it
      def initialize(code, body, line, rescues:)
        @items = decode(code, body, line) # instructions and labels
        @items.unshift(Instruction.new(:unsupported, ["`rescue` or `ensure`"], line)) if rescues
        jumps = @items.grep(Instruction).select(&:jump?)
        jumps.each { _1.repeats = target_of(_1) < @items.index(_1) }
        jumps.select { _1.name == :jump && !_1.repeats }.each { put_test_first(_1, jumps) }
        number
        @instructions.select(&:jump?).each { _1.operands = [@labels.fetch(_1.operands.first)] }
      end

      private

      def decode(code, body, line)
        # Only the disassembly has the names of an outer scope's variables.
        names = code.disasm.scrub.lines.drop(1).take_while { !_1.start_with?("== disasm") }.filter_map { _1[LOCAL, 1] }
        body.flat_map do |item|
          line = item if item.is_a?(Integer)
          next item.is_a?(Symbol) ? [item] : [] unless item.is_a?(Array)

          opcode, *operands = item
          access = Opcodes.local_access(opcode, operands)
          decoded = access ? [[*access, names.shift.to_sym]] : Opcodes.decode(opcode, operands)
          decoded.map { |name, *rest| Instruction.new(name, rest, line) }
        end
      end

      def target_of(jump) = @items.index(jump.operands.first)

      # A +while+ loop starts with a jump to its test, which follows its body. With the test in front, the loop has one
      # entry, and a compiler sees what the body shares with the test.
      def put_test_first(entry, jumps)
        test = target_of(entry)
        body = (@items.index(entry) + 1)...test
        last = jumps.select { _1.repeats && body.cover?(target_of(_1)) }.map { @items.index(_1) }.max
        return unless last && last > test

        after = :"after_#{@items.size}"
        jump = ->(label) { Instruction.new(:jump, [label], entry.line) }
        @items[body.begin..last] = [*@items[test..last], jump[after], *@items[body], jump[entry.operands.first], after]
      end

      def number
        @labels = {}
        @instructions = []
        @items.each { _1.is_a?(Symbol) ? @labels[_1] = @instructions.size : @instructions << _1 }
      end
    end
  end
end
