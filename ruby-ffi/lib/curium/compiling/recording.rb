# frozen_string_literal: true

module Curium
  module Compiling
    # Owns a curium_recording, with what Ruby must do around each replay.
    class Recording
      # Where the fields of a curium_replay lie. Its lists follow it.
      UNLESS_DUE = 48
      ARGUMENTS = 56
      DONE = 0

      # @return [Array] as {CallArguments#key}
      attr_reader :key

      # @return [CapturedState] in which it does what the block would
      attr_reader :state

      def initialize(owner, given, formula, template, state)
        @owner = owner
        @key = given.key
        @formula = formula
        @template = template
        @state = state
        @results_at = ARGUMENTS + (8 * given.arrays.size)
        @parameters_at = @results_at + (8 * template.kinds.size)
        @idle = [] # memory for replays
        @replays = 0 # in this state
      end

      def accepts?(given)
        ids = given.ids
        Call.open { |call| call.int32(:curium_recording_accepts, @owner.id, ids.pack("Q*"), ids.size) == 1 }
      end

      # Yields instead, if it is for other arrays or if it is due to be confirmed.
      # @return the block's value
      def replay(given, unless_due:)
        terms = @formula.evaluate(given.floats)
        memory = @idle.pop || new_memory
        results = run(fill(memory, given, terms, unless_due))
        @idle << memory
        return yield unless results

        @replays += 1
        @template.build(results, given.arrays, terms)
      end

      def same?(other)
        !@formula.difference_from(other.formula) && @template.key.eql?(other.template.key) &&
          Call.open { |call| call.int32(:curium_recording_is_same, @owner.id, other.owner.id) == 1 }
      end

      # @raise [RecordingError] with the line of the first difference
      def confirm(again)
        return if same?(again)

        term = again.formula.difference_from(@formula)
        Call.open do |call|
          call.use_origin(SourceLines.number_of(@state.line))
          call.invoke(:curium_recording_confirm, @owner.id, again.owner.id) unless term
        end
        Compiling.fail_at((again.formula.lines[term] if term) || @state.line,
                          "the block gives another value here than when it was recorded, so a replay would use a " \
                          "stale one; pass what changes as an argument")
      end

      # Takes a later state, in which the block has been found to do the same.
      # @return [self]
      def renew(state)
        @state.note_harmless_changes(@replays)
        @state = state
        @replays = 0
        self
      end

      protected

      attr_reader :owner, :formula, :template

      private

      def new_memory
        memory = FFI::MemoryPointer.new(@parameters_at + (Values::SIZE * @formula.parameters.size))
        memory.put_array_of_uint64(0, [memory.address + ARGUMENTS, (@results_at - ARGUMENTS) / 8,
                                       memory.address + @parameters_at, @formula.parameters.size,
                                       memory.address + @results_at, @template.kinds.size])
      end

      def fill(memory, given, terms, unless_due)
        @formula.parameters.each_index do |index|
          Values.write(memory, @parameters_at + (index * Values::SIZE), terms[@formula.parameters[index]])
        end
        memory.put_int64(UNLESS_DUE, unless_due ? 1 : 0).put_array_of_uint64(ARGUMENTS, given.ids)
      end

      # @return [Array<NArray>, nil]
      def run(memory)
        results = Call.open do |call|
          take_results(memory, call) if call.int32(:curium_recording_replay, @owner.id, memory) == DONE
        end
      ensure
        release_results(memory) unless results
      end

      def take_results(memory, call)
        offset = @results_at - 8
        @template.kinds.map do |array_class, flags|
          id = memory.get_uint64(offset += 8)
          array = call.adopt(array_class.allocate, id, ABI::Quick.curium_array_weigh(id), nil)
          memory.put_uint64(offset, 0)
          flags == 0 ? array : array.__send__(:take_write_flags, flags)
        end
      end

      # What an interrupt left unowned.
      def release_results(memory)
        (@results_at...@parameters_at).step(8) do |offset|
          id = memory.get_uint64(offset)
          memory.put_uint64(offset, 0)
          ABI::Quick.curium_release(id, nil) unless id == 0
        end
      end
    end
  end
end
