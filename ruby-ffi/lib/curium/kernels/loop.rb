# frozen_string_literal: true

module Curium
  module Kernels
    # The translation of one loop of the bytecode. Its body is translated again until the variables at its head can
    # hold what each iteration leaves in them.
    class Loop
      MAX_ROUNDS = 24
      MAX_UNROLLED_ITERATIONS = 64
      MAX_UNROLLED_SIZE = 6000

      # @return [Array] as {Frame#site}
      attr_reader :site

      # The condition on which it last went on, or nil for none.
      attr_writer :test

      # @param sweep [#call] translates the instructions from +head+ to +last+ once
      def initialize(translator, head, last, sweep)
        @translator = translator
        @flow = translator.flow
        @builder = @flow.builder
        @frame = @flow.frame
        @head = head
        @last = last
        @sweep = sweep
        @site = @frame.site(head)
        @merge = @test = nil
      end

      # Whether the register is a variable that it carries from one iteration to the next.
      def carries?(number) = @merge&.owns?(number) || false

      # Paths that enter in its middle first run to its head.
      def translate
        entries = [@flow.leave, *@frame.take(@head)]
        entries += iteration if @frame.waiting.any? { |target, _| target.between?(@head, @last) }
        @flow.resume(entries)
        return unless (entry = @flow.leave)

        repeat(entry, may_peel: true) unless @translator.hints.loops[site] == :unroll && unroll(entry)
      end

      private

      # @return [Array<Flow::Arrival>] the paths that come back to the head
      def iteration
        @sweep.call
        @frame.send_to(@last + 1, @flow.leave)
        @flow.live(@frame.take(@head))
      end

      def begin_with(slots) = @builder.start_block.tap { @flow.enter(_1, slots.dup) }

      def repeat(entry, may_peel:)
        @merge = Merge.new(@flow, @builder.blocks.size)
        MAX_ROUNDS.times.reduce(entry.slots) do |slots, _|
          head = begin_with(slots)
          @translator.count_iteration
          arrivals = iteration
          wider = @flow.widened(@merge, slots, arrivals)
          return @flow.connect([entry, *arrivals], @merge, slots, head) if wider == slots

          @builder.roll_back(head.number)
          return peel(entry) if may_peel && mixed_numbers(wider) > mixed_numbers(slots)

          wider
        end
        @flow.refuse("an Array that grows in a loop whose length is not fixed")
      end

      # After <tt>sum = 0</tt>, the first iteration has an Integer and the others a Float. They are quicker apart.
      def peel(entry)
        @merge = nil
        @flow.resume([entry])
        @flow.resume(iteration)
        @flow.leave&.then { repeat(_1, may_peel: false) }
      end

      def mixed_numbers(values)
        values.sum do |value|
          next mixed_numbers(value.parts) if value.is_a?(Composite)
          next 0 unless value.is_a?(Union)

          value.cases.count { _1 && (_1.kind in :integer | :float | [:complex, *]) } / 2
        end
      end

      # @return [Boolean] false if the count of iterations is not known, or too large
      def unroll(entry)
        first = begin_with(entry.slots)
        limit = @builder.size + MAX_UNROLLED_SIZE
        MAX_UNROLLED_ITERATIONS.times do
          @flow.resume(iteration)
          return @flow.connect([entry], Merge.new(@flow), entry.slots, first) unless @flow.slots
          break unless @test.is_a?(Known) && @builder.size < limit
        end
        give_up_unrolling(first)
      end

      def give_up_unrolling(first)
        @flow.leave
        @builder.roll_back(first.number)
        @test.is_a?(Variable) ? @translator.unroll_for(@test) : @translator.hints.loops[site] = :keep
        false
      end
    end
  end
end
