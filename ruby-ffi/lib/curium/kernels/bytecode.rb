# frozen_string_literal: true

module Curium
  module Kernels
    # The code of a block or a method. Bytecode is the one form of a block that
    # every Ruby has in files, +eval+ and irb alike.
    class Bytecode
      # A local variable's operand counts back from the end of its frame, which has three words of the VM's.
      FRAME_WORDS = 3
      MAX_KEPT = 1024
      LATEST = {}.compare_by_identity

      # @param code [RubyVM::InstructionSequence]
      # @return [Bytecode] the same for each of the latest so many
      def self.of(code)
        LATEST.fetch(code) do
          LATEST.shift if LATEST.size >= MAX_KEPT
          LATEST[code] = new(code)
        end
      end

      attr_reader :path, :line, :type, :locals, :parameters

      def initialize(code)
        @code = code
        _, _, _, _, details, _, @path, _, @line, @type, @locals, @parameters, catches, @body = code.to_a
        # Ruby 3.4 lists neither `it` nor the parameter of a `for` loop.
        is_unlisted = details[:arg_size] == 1 && @parameters.except(:ambiguous_param0).empty?
        @parameters = { lead_num: 1, ambiguous_param0: true } if is_unlisted
        @rescues = catches.any? { _1.first in :rescue | :ensure }
        @listing = @loops = @calls = nil
        @blocks = {}.compare_by_identity
      end

      # @return [Array<Listing::Instruction>]
      def instructions = listing.instructions

      # @return [Integer, nil] the position of the last instruction of the loop that starts there
      def loop_end(position) = (@loops ||= find_loops)[position]

      # @return [Range]
      def argument_counts
        least = parameters.fetch(:lead_num, 0)
        least..(least + (parameters[:opt] ? parameters[:opt].size - 1 : 0))
      end

      # @return [Integer] the position at which a call with so many arguments starts
      def entry(count) = parameters[:opt] ? listing.labels.fetch(parameters[:opt][count - argument_counts.begin]) : 0

      # @return [Integer] the place among the locals
      def slot_of(operand) = locals.size + FRAME_WORDS - 1 - operand

      # @param array [Array] of a literal block, as a +send+ has it
      # @return [Bytecode]
      def block(array)
        @blocks[array] ||= Bytecode.of(@code.to_enum(:each_child).find { _1.to_a[4] == array[4] })
      end

      # @return [Array<Symbol>] the methods that it and its blocks call, with +:yield+ if they do that
      def calls
        @calls ||= instructions.flat_map do |instruction|
          next [:yield] if instruction.name == :yield_to_block
          next [] unless instruction.name == :send_message

          instruction.operands.first.then { [_1.name, *(block(_1.block).calls if _1.block)] }
        end.uniq
      end

      # Whether it yields without asking if it has a block.
      def needs_block? = calls.include?(:yield) && !calls.include?(:block_given?)

      def library? = path.start_with?(Library::FOLDER)

      # @return [Array] whatever its callers keep about it
      def translations = @translations ||= []

      private

      def listing = @listing ||= Listing.new(@code, @body, line, rescues: @rescues)

      # A loop runs from the target of a backward jump to the last such jump, and on to the end of each loop that
      # starts within it.
      def find_loops
        ends = {}
        instructions.each_with_index do |instruction, position|
          target = instruction.operands.first
          ends[target] = position if instruction.jump? && target <= position
        end
        ends.keys.sort.reverse_each do |head|
          ends[head] = ends.select { |start, _| start.between?(head, ends[head]) }.values.max
        end
        ends
      end
    end
  end
end
