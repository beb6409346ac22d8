# frozen_string_literal: true

module Curium
  module Compiling
    # The Ruby state that a block can see, as it is now. Periodic traces catch what its {StateScan} misses.
    class CapturedState
      # @param objects [Array] that the block gets as arguments
      def initialize(block, objects, analysis)
        @block = block
        @objects = objects
        @analysis = analysis
        @assigned = nil
        @scan = StateScan.new([block, *objects], analysis)
        @snapshot = Snapshot.new(@scan.lasting_watches)
        @replacements = Holding.replacements
        @ids = handles
      end

      # @return [String, nil] the block's own line
      def line = @block.source_location&.then { SourceLines.at(*_1.first(2)) }

      # @return [Array<NArray>]
      def arrays = @arrays ||= @scan.objects.grep(NArray).grep_v(Methods::Objects)

      def include?(object) = @scan.include?(object)

      def traced = @scan.objects.grep(TracedNumber) + arrays.select { Handle.of(_1).flag?(ABI::ARRAY_TRACED) }

      # Whether the block would see what it did then. One that has assigned to a variable must be run again.
      def current? = !@assigned && @snapshot.current? && (@replacements == Holding.replacements || same_handles?)

      def assigns? = !@assigned.nil?

      # @raise [RecordingError] if the block, which has run since, has left a traced value in the state
      # @return [CapturedState] as it is now
      def after_block
        after = self.class.new(@block, @objects, @analysis)
        after.assigned = first_assignment
        after.refuse_leak(after.traced.reject { include?(_1) })
        after
      end

      # @raise [RecordingError] if the block has assigned to a variable of its surroundings
      def refuse_assignment
        return unless @assigned

        Compiling.fail_at(@scan.assignment_to(@assigned) || line,
                          "the block assigns to `#{@assigned}`, which a replay would not; keep it in an array and " \
                          "`store` into that, or return the value and pass it as an argument, or declare the " \
                          "variable local to the block; give a memo its array before the first call")
      end

      # Ruby has no way to make a traced number pass such a test, or to notice one as it runs.
      # @raise [RecordingError] if the code has one for that class of numbers
      def refuse_test_for(kind)
        return unless (place = @scan.test_for(kind))

        Compiling.fail_at(place, "a traced number would fail a test for #{kind} here; test for Numeric, or use " \
                                 "`integer?`, or make the test outside the block")
      end

      def undoing_on_error
        yield
      rescue RecordingError
        @scan.watches.each(&:restore)
        raise
      end

      # Called when the block has been found to do the same as in this state, which lasted for so many calls.
      def note_harmless_changes(calls)
        @scan.watches.each do |watch|
          watch.changes.each { @analysis.note_harmless(watch.owner, _1, calls) }
        end
      end

      protected

      attr_writer :assigned

      # Using one says where it was made.
      def refuse_leak(leaked)
        return if leaked.empty?

        refuse_assignment if @scan.assignment_to(@assigned)
        leaked.first.is_a?(NArray) ? leaked.first.evaluate : leaked.first.__send__(:array)
      end

      private

      def handles = arrays.map { [Handle.id_of(_1), _1.__send__(:write_flags)] }

      # @return [String, nil] one thing that the block has changed, and may read
      def first_assignment
        @scan.watches.each do |watch|
          name = watch.changes.compact.find { @scan.read?(watch, _1) }
          return name.equal?(Watch::ELEMENT) ? "#{watch.owner.class}[...]" : name.to_s if name
        end
        nil
      end

      def same_handles?
        @replacements = Holding.replacements if (same = @ids == handles)
        same
      end
    end
  end
end
