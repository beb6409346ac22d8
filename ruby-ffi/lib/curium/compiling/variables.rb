# frozen_string_literal: true

module Curium
  module Compiling
    # What a block's bytecode names outside itself: locals that it captures, instance variables, globals and constants.
    class Variables
      INSTRUCTION = /\A\d+ (\w+) *(.*?) *(?:\( *(\d+)\))?(?:\[[A-Za-z]+\])?\z/
      LOCAL = /\A([[:word:]]+)@\d+(?:, (\d+))?/

      # @return [Array<String>] as Ruby source, with "self" if the block calls its methods
      attr_reader :names

      # @return [Array<String>]
      attr_reader :constants

      # @return [Hash{String => Integer}] for the variables that it assigns to, the first line that does
      attr_reader :assignments

      # @param code [RubyVM::InstructionSequence, nil] nil for a block that is not written in Ruby
      def initialize(code)
        @names = []
        @constants = []
        @assignments = {}
        scan(code, 0) if code
        [@names, @constants].each(&:uniq!)
      end

      private

      # @param depth [Integer] how many blocks lie between this code and the outermost
      def scan(code, depth)
        line = code.first_lineno
        code.disasm.scrub.lines(chomp: true).drop(1).take_while { !_1.start_with?("== disasm") }.each do |text|
          instruction, operands, new_line = INSTRUCTION.match(text)&.captures
          line = Integer(new_line) if new_line
          note(instruction, operands, depth, line) if instruction
        end
        code.each_child { scan(_1, depth + 1) }
      end

      def note(instruction, operands, depth, line)
        @constants.concat(operands.scan(/\b[A-Z]\w*/)) if instruction.include?("getconstant")
        name = variable_in(instruction, operands, depth) or return
        @names << name
        @assignments[name] ||= line if instruction.start_with?("set")
      end

      def variable_in(instruction, operands, depth)
        case instruction
        when /\A[gs]et(?:local|blockparam)\w*?(?:_WC_(\d))?\z/
          level = Regexp.last_match(1)
          name, own_level = LOCAL.match(operands)&.captures
          name if name && Integer(level || own_level) > depth
        when /\A[gs]et(instancevariable|global)\z/ then operands[/(?!\$_(?!\w))[@$][[:alpha:]_][[:word:]]*/]
        when "putself", "invokesuper" then "self"
        end
      end
    end
  end
end
