# frozen_string_literal: true

module Curium
  module Kernels
    # The path that is being translated, with the values of its variables and its stack. Paths part at a branch, and
    # are set aside as arrivals until they meet.
    class Flow
      # A path whose basic block has no end yet.
      Arrival = Struct.new(:block, :slots)

      attr_reader :builder

      # @return [Array, nil] the locals and the stack of each frame; nil where no point can be
      attr_accessor :slots

      # @return [Frame, nil] the innermost
      attr_accessor :frame

      def initialize(builder)
        @builder = builder
        @slots = []
        @frame = nil
      end

      # @return [Arrival, nil] the path, which no longer is the current one
      def leave = @slots && Arrival.new(@builder.block, @slots).tap { @slots = nil }

      # Goes on from where the paths meet, if there are any.
      # @param arrivals [Array<Arrival, nil>]
      def resume(arrivals)
        first, *others = arrivals = live(arrivals)
        return unless first
        return enter(first.block, first.slots) if others.empty? && first.block.equal?(@builder.blocks.last)

        merge = Merge.new(self)
        slots = widened(merge, first.slots, others)
        block = @builder.start_block
        connect(arrivals, merge, slots, block)
        enter(block, slots)
      end

      def live(arrivals) = arrivals.select { _1 && @builder.live?(_1.block) }

      def widened(merge, slots, arrivals)
        arrivals.reduce(slots) { |all, arrival| all.zip(arrival.slots).map { |own, other| merge.widen(own, other) } }
      end

      # Ends each path with a jump to the block, in which the slots are the merge's.
      def connect(arrivals, merge, slots, block)
        arrivals.each do |arrival|
          @builder.block = arrival.block
          merge.assign(slots, arrival.slots)
          @builder.jump(block)
        end
      end

      def enter(block, slots)
        @builder.block = block
        @slots = slots
      end

      # The path goes on where the condition is not +taken+.
      # @return [Arrival, nil] where it is
      def branch(condition, taken: true)
        return (leave if condition.object == taken) if condition.is_a?(Known)

        from = @builder.block
        away, onward = Array.new(2) { @builder.start_block }
        @builder.block = from
        @builder.emit(:branch, nil, [condition], *(taken ? [away, onward] : [onward, away]))
        @builder.block = onward
        Arrival.new(away, @slots.dup)
      end

      # Runs the block on a path for each case.
      # @param conditions [Array<#call>] each but the last gives the truth value that selects its case
      # @yieldparam position [Integer]
      # @return the values that the block gives, merged
      def switch(conditions)
        ends = conditions.each_with_index.map do |condition, position|
          rest = branch(condition.call, taken: false) if position < conditions.size - 1
          attempt { yield(position).then { @slots << _1 } }
          leave.tap { resume([rest]) }
        end
        resume(ends)
        reached.pop
      end

      # Runs the block for each case of a value, with the value of that case.
      def split(value)
        return yield value unless value.is_a?(Union)

        places = value.cases.each_index.select { value.cases[_1] }
        switch(places.map { |place| -> { holds(value, place) } }) { yield value.cases[places[_1]] }
      end

      def holds(union, place) = @builder.apply(:equal, :UInt8, union.tag, Known.new(place))

      # Runs the block as far as any point can get.
      def attempt(&) = @slots && catch(:unreachable, &)

      # @return [Array] the slots. If no point gets here, it leaves the innermost {#attempt}.
      def reached = @slots || throw(:unreachable)

      # Has the points at which the condition is true raise.
      def fail_if(condition, error, text, offender = nil, after = nil)
        return if condition.is_a?(Known) && !condition.object

        operands = [@builder.convert(condition, :Bit), *(offender && [@builder.convert(offender, :Int64)])]
        @builder.emit(:check, nil, operands, nil, [failure(error, text, after)])
        return unless condition.is_a?(Known)

        @builder.emit(:return, nil, [])
        leave
        reached
      end

      def failure(error, text, after = nil) = Builder::Failure.new(error, "#{@frame.location}: #{text}", after)

      # @raise [CompileError]
      def refuse(construct, cure = nil)
        raise CompileError, "#{@frame.location}: a kernel cannot have #{[construct, *cure].join('; ')}"
      end

      def common_type(*values) = Types.common(*values) || refuse("an Integer of more than 64 bits")
    end
  end
end
