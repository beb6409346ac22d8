# frozen_string_literal: true

require_relative "block_function"

module Curium
  # What {Curium.compile} gives. Any thread may call it.
  class CompiledFunction
    include BlockFunction

    # The recordings that it keeps. The one that has gone unused the longest makes room for another.
    CAPACITY = 32
    private_constant :CAPACITY

    private_class_method :new

    def initialize(block)
      @block = block
      @recordings = [].freeze # the latest first
      @analysis = Compiling::AnalysisCache.new
    end

    # Replays the block, or records it if no recording fits. Arrays and Floats may differ from call to call, also inside
    # Arrays, Hashes and Structs. The block is recorded again for an array of another type, shape or layout, for any
    # other argument's value, and when a variable that it uses has changed. Inside another compiled block or a
    # differentiated one, it becomes a part of that.
    # @raise [RecordingError] for what cannot be recorded, or would go stale
    # @return what the block does
    def call(*arguments, **keywords)
      return @block.call(*arguments, **keywords) if Compiling.active?

      latest = @recordings.first
      return call_another(arguments, keywords) unless latest&.flat && keywords.empty? && latest.state.current?

      latest.replay_flat(arguments) { call_another(arguments, keywords) }
    end
    alias [] call

    private

    def call_another(arguments, keywords)
      given = Compiling::CallArguments.new(arguments, keywords)
      latest = @recordings.first
      return search(given) unless latest&.key.eql?(given.key) && latest.state.current?

      latest.replay(given, unless_due: true) { search(given) }
    end

    def search(given)
      found = @recordings.find { _1.key.eql?(given.key) && _1.accepts?(given) }
      return replay(record(given, found, must_agree: false), given) unless found&.state&.current?

      put_first(found).replay(given, unless_due: true) { replay(record(given, found, must_agree: true), given) }
    end

    def replay(recording, given)
      put_first(recording).replay(given, unless_due: false) do
        raise ArgumentError, "an argument of a compiled function was changed by another thread during the call"
      end
    end

    def forget_older = @recordings = @recordings.first(1).freeze

    def put_first(recording)
      @recordings = ([recording] | @recordings).first(CAPACITY).freeze
      recording
    end

    # Runs the block. A failure leaves the Ruby state that it reaches as it was.
    # @param must_agree [Boolean] whether the earlier recording has been replayed in this very state
    # @return [Recording] the earlier one, if that does the same
    def record(given, earlier, must_agree:)
      before = Compiling::CapturedState.new(@block, given.objects, @analysis)
      recording = Compiling::Trace.record(@block, given, before)
      before.undoing_on_error do
        recording.state.refuse_assignment if earlier&.state&.assigns?
        @recordings = (@recordings - [earlier]).freeze
        earlier.confirm(recording) if must_agree
      end
      earlier&.same?(recording) ? earlier.renew(recording.state) : recording
    end
  end
end
