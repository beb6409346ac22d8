# frozen_string_literal: true

module Curium
  module Compiling
    # What the bytecode of a block or a method names outside itself.
    class Variables
      INSTRUCTION = /\A\d+ (\w+) *(.*?) *(?:\( *(\d+)\))?(?:\[[A-Za-z]+\])?\z/
      WORD = /(?:mid:|(?<![\w:]):"?|")([[:word:]]+[?!]?)/
      # Ruby 3.1 loads a path one name at a time, and later ones as a whole.
      NUMBER_CLASS = /getconstant +:(Float|Integer)\b[^\n]*\n\d+ opt_setinlinecache|<ic:\d+ (?:::)?(Float|Integer)>/
      LOCAL = /\A([[:word:]]+)@\d+(?:, (\d+))?/

      # @return [Array<String>] as Ruby source, with "self" if the block calls its methods
      attr_reader :names

      # @return [Array<String>]
      attr_reader :constants

      # @return [Array<String>] the methods that it calls, and its Symbols and Strings that could be names or keys
      attr_reader :words

      # @return [Hash{String => Array(String, Integer)}] for the variables that it assigns to, the first place that does
      attr_reader :assignments

      # @return [Hash{String => Array(String, Integer)}] where it first has the class Float or Integer as a value
      attr_reader :class_tests

      # @param code [RubyVM::InstructionSequence, nil] nil for a block that is not written in Ruby
      def initialize(code)
        @names = []
        @constants = []
        @words = []
        @assignments = {}
        @class_tests = {}
        scan(code, 0) if code
        @names.concat(@words.grep(/\A\w+\z/).map { "Thread.current[:\"#{_1}\"]" }) if @constants.include?("Thread")
        [@names, @constants, @words].each(&:uniq!)
      end

      private

      # @param depth [Integer] how many blocks lie between this code and the outermost
      def scan(code, depth)
        line = code.first_lineno
        texts = code.disasm.scrub.lines(chomp: true).drop(1).take_while { !_1.start_with?("== disasm") }
        texts.zip(texts.drop(1)) do |text, following|
          instruction, operands, new_line = INSTRUCTION.match(text)&.captures
          next unless instruction

          line = Integer(new_line) if new_line
          note(instruction, operands, depth, [code.path, line])
          note_class("#{text}\n#{following}", [code.path, line]) if instruction.include?("getconstant")
        end
        code.each_child { scan(_1, depth + 1) }
      end

      def note(instruction, operands, depth, place)
        @constants.concat(operands.scan(/\b[A-Z]\w*/)) if instruction.include?("getconstant")
        @words.concat(operands.scan(WORD).flatten)
        name = variable_in(instruction, operands, depth) or return
        @names << name
        @assignments[name] ||= place if instruction.start_with?("set")
      end

      def note_class(text, place) = NUMBER_CLASS.match(text)&.then { @class_tests[_1.captures.join] ||= place }

      def variable_in(instruction, operands, depth)
        case instruction
        when /\A[gs]et(?:local|blockparam)\w*?(?:_WC_(\d))?\z/
          level = Regexp.last_match(1)
          name, own_level = LOCAL.match(operands)&.captures
          name if name && Integer(level || own_level) > depth
        when /\A[gs]et(instancevariable|classvariable|global)\z/
          operands[/(?!\$_(?!\w))(?:@@?|\$)[[:alpha:]_][[:word:]]*/]
        when "putself", "invokesuper" then "self"
        end
      end
    end
  end
end
