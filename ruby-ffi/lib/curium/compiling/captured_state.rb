# frozen_string_literal: true

module Curium
  module Compiling
    # The Ruby state that a block can see, as it is now: the variables that it names, and the objects that those lead
    # to, nearest first. Every call compares it, so it is cut off at a size. Periodic traces catch the rest.
    class CapturedState
      MAX_WATCHES = 256
      MAX_VALUES = 8192
      MAX_CONTAINER = 1024

      # @param objects [Array] that the block gets as arguments
      def initialize(block, objects, knowledge)
        @block = block
        @objects = objects
        @knowledge = knowledge
        @seen = {}.compare_by_identity
        @watches = []
        @assigned = nil
        explore([block, *objects])
        @snapshot = Snapshot.new(@watches)
        @replacements = Holding.replacements
        @ids = arrays.map { Handle.id_of(_1) }
      end

      # @return [String, nil] the block's own line
      def line = @block.source_location&.then { SourceLines.at(*_1.first(2)) }

      # @return [Array<NArray>]
      def arrays = @arrays ||= @seen.keys.grep(NArray)

      def include?(object) = @seen.key?(object)

      def traced = @seen.keys.grep(TracedNumber) + arrays.select { Handle.of(_1).flag?(ABI::ARRAY_TRACED) }

      # Whether the block would see what it did then. One that has assigned to a variable must be run again.
      def current? = !@assigned && @snapshot.current? && (@replacements == Holding.replacements || same_handles?)

      def assigns? = !@assigned.nil?

      # @raise [RecordingError] if the block, which has run since, has left a traced value in the state
      # @return [CapturedState] as it is now
      def after_block
        after = self.class.new(@block, @objects, @knowledge)
        own = @watches.find { _1.owner.equal?(@block) }
        after.assigned = (own.changes & @knowledge.variables_of(@block).assignments.keys).first if own
        after.refuse_leak(after.traced.reject { include?(_1) })
        after
      end

      # @raise [RecordingError] if the block has assigned to a variable of its surroundings
      def refuse_assignment
        return unless @assigned

        number = @knowledge.variables_of(@block).assignments[@assigned]
        Compiling.fail_at(SourceLines.at(@block.source_location.first, number),
                          "the block assigns to `#{@assigned}`, which a replay would not; keep it in an array and " \
                          "`store` into that, or return the value and pass it as an argument, or declare the " \
                          "variable local to the block")
      end

      def undoing_on_error
        yield
      rescue RecordingError
        @watches.each(&:restore)
        raise
      end

      # Called when the block has been found to do the same as in this state, which lasted for so many calls.
      def note_harmless_changes(calls)
        @watches.each do |watch|
          watch.changes.each { @knowledge.note_harmless(watch.owner, _1, calls) } unless watch.owner.equal?(@block)
        end
      end

      protected

      attr_writer :assigned

      # Using one says where it was made.
      def refuse_leak(leaked)
        return if leaked.empty?

        refuse_assignment
        leaked.first.is_a?(NArray) ? leaked.first.evaluate : leaked.first.__send__(:array)
      end

      private

      def same_handles?
        @replacements = Holding.replacements if (same = @ids == arrays.map { Handle.id_of(_1) })
        same
      end

      def explore(pending)
        room = MAX_VALUES
        until pending.empty? || @watches.size >= MAX_WATCHES
          object = pending.shift
          next if @seen.key?(object)

          @seen[object] = true
          found = neighbours_of(object)
          pending.concat(found) if (room -= found.size) >= 0
          break if room < -MAX_VALUES
        end
      end

      def neighbours_of(object)
        case object
        when NArray, Numeric, Symbol, nil, true, false, IO, Thread then []
        when Array, Hash, Struct, String then watch_contents(object)
        when Proc then RubyVM::InstructionSequence.of(object) ? watch_variables(object) : receiver_of(object)
        when Method then [object.receiver]
        when CompiledFunction then [object.__send__(:block)]
        else watch(Watch.instance_variables_of(object, @knowledge.ignored_in(object)))
        end
      end

      def watch_contents(container)
        return [] if container.size > MAX_CONTAINER || @knowledge.ignored_in(container).include?(nil)

        contents = Watch.contents_of(container)
        watch(contents) unless container.frozen?
        container.is_a?(String) ? [] : contents.values
      end

      # A proc that was made from a method has no code of its own.
      def receiver_of(block)
        [block.binding.receiver]
      rescue ArgumentError
        []
      end

      def watch_variables(block)
        variables = @knowledge.variables_of(block)
        names = variables.names - @knowledge.ignored_in(block)
        constants = variables.constants.map { "(#{_1} if defined?(#{_1}))" }
        return [] if names.empty? && constants.empty?

        values = block.binding.eval("[#{constants.join(', ')}]", __FILE__, __LINE__) # [(W if defined?(W))]
        watch(Watch.variables(block, names)) + values.grep_v(Module)
      end

      def watch(watch) = watch ? (@watches << watch).last.values : []
    end
  end
end
