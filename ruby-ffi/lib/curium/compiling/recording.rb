# frozen_string_literal: true

module Curium
  module Compiling
    # Owns a curium_recording, with what Ruby must do around each replay.
    class Recording
      # @return [Array] as {CallArguments#key}
      attr_reader :key

      # @return [CapturedState] in which it does what the block would
      attr_reader :state

      # @return [FlatArguments, nil]
      attr_reader :flat

      def initialize(owner, given, formula, template, state)
        @owner = owner
        @key = given.key
        @flat = given.flat
        @formula = formula
        @template = template
        @state = state
        @arrays = given.arrays.size
        @idle = [] # each call that is under way has a ReplayCall of its own
        @replays = 0 # in this state
      end

      def accepts?(given)
        Call.open { |call| call.int32(:curium_recording_accepts, @owner.id, *Arguments.handles(given.arrays)) == 1 }
      end

      # Yields instead, if it is for other arrays or if it is due to be confirmed.
      # @return the block's value
      def replay(given, unless_due:, &instead)
        call = @idle.pop || new_call
        call.memory.put_array_of_uint64(ReplayCall::ARGUMENTS, given.ids)
        replay_in(call, given.arrays, given.floats, unless_due, &instead)
      end

      # As {#replay}, unless it is due, for a recording that is {#flat}.
      def replay_flat(arguments, &)
        call = @idle.pop || new_call
        unless @flat.write(arguments, call.memory, ReplayCall::ARGUMENTS)
          @idle << call
          return yield
        end
        replay_in(call, @flat.arrays_in(arguments), @flat.floats_in(arguments), true, &)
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

      def new_call = ReplayCall.new(@arrays, @formula.parameters, @template.kinds)

      def replay_in(call, arrays, floats, unless_due)
        terms = @formula.evaluate(floats)
        call.write_parameters(terms) unless floats.empty?
        results = call.run(@owner.id, unless_due)
        @idle << call
        return yield unless results

        @replays += 1
        @template.build(results, arrays, terms)
      end
    end
  end
end
