# frozen_string_literal: true

module Curium
  module Kernels
    # Scalar code as plain data. A register is its type and its constant or nil. An instruction is a flat Array, with
    # an operation by its name. +sources+ says what a call passes, and +written+ which of those it writes to.
    Code = Struct.new(:name, :registers, :input_count, :memories, :results, :failures, :instructions, :sources,
                      :written, keyword_init: true)

    # Drops what a {Builder} has made in vain, and numbers the rest.
    class Assembler
      PURE = %i[convert apply length].freeze

      def initialize(builder)
        @builder = builder
        @blocks = builder.blocks
        @failures = []
      end

      # @param results [Array<Symbol>] their types
      # @return [Code]
      def code(name, results)
        2.times do
          drop_dead_code
          skip_empty_blocks
        end
        join_blocks
        inputs = @builder.inputs.select { |number, input| input.required || @live.key?(number) }
        number_parts(inputs.keys)
        Code.new(name:, results:, input_count: inputs.size, instructions: instructions.map { encode(_1) },
                 failures: @failures.map(&:to_a), **declarations(inputs.values))
      end

      private

      def instructions = @blocks.flat_map(&:instructions)

      def drop_dead_code
        pure, effects = instructions.partition { PURE.include?(_1.kind) }
        definitions = pure.group_by(&:target)
        @live = {}
        left = effects.flat_map(&:operands)
        while (number = left.pop)
          left.concat(definitions.fetch(number, []).flat_map(&:operands)) unless @live.key?(number)
          @live[number] = true
        end
        @blocks.each { |block| block.instructions.select! { !PURE.include?(_1.kind) || @live.key?(_1.target) } }
      end

      def skip_empty_blocks
        @blocks.reverse_each do |block|
          last = block.instructions.last
          next if last.kind == :return

          last.subject = destination(last.subject)
          last.detail &&= destination(last.detail)
          next unless last.subject == last.detail

          block.instructions[-1] = Builder::Instruction.new(:jump, nil, last.subject, nil, [])
        end
      end

      # It follows only forward jumps, since an empty loop has no end.
      def destination(block)
        first = block.instructions.first
        first.kind == :jump && first.subject.number > block.number ? destination(first.subject) : block
      end

      # Drops those that nothing leads to, and appends each to the one before, if that alone leads to it.
      def join_blocks
        entries = Hash.new(0).compare_by_identity.tap { _1[@blocks.first] = 1 }
        left = [@blocks.first]
        left.concat(successors(left.pop).select { (entries[_1] += 1) == 1 }) until left.empty?
        @blocks = @blocks.select { entries.key?(_1) }.each_with_object([]) do |block, kept|
          next kept << block unless entries[block] == 1 && kept.any? && successors(kept.last) == [block]

          kept.last.instructions[-1, 1] = block.instructions
        end
      end

      def successors(block) = block.instructions.last.then { [_1.subject, _1.detail].compact }

      def number_parts(inputs)
        all = instructions
        @registers = (inputs | all.flat_map { [*_1.target, *_1.operands] }).each_with_index.to_h
        @memories = all.map(&:subject).grep(Builder::Memory).uniq(&:object_id).partition(&:source).flatten(1)
        @numbers = {}.compare_by_identity
        [@blocks, @memories].each { |list| list.each_with_index { |part, number| @numbers[part] = number } }
      end

      def encode(instruction)
        kind, target, subject, detail, operands = instruction.to_a
        detail = @failures.concat(detail).size - detail.size if detail.is_a?(Array)
        [kind, target ? @registers[target] : -1, *[subject, detail].map { @numbers.fetch(_1, _1 || 0) }, operands.size,
         *@registers.values_at(*operands)]
      end

      def declarations(inputs)
        writes = instructions.select { _1.subject.is_a?(Builder::Memory) && !(_1.kind in :load | :length) }
        { registers: @registers.keys.map { [@builder.types[_1], @builder.constants[_1]] },
          memories: @memories.map { [_1.type, _1.rank, _1.local_length] },
          sources: inputs.map(&:source) + @memories.filter_map(&:source),
          written: writes.filter_map { _1.subject.source }.uniq }
      end
    end
  end
end
