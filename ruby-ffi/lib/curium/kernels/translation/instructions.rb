# frozen_string_literal: true

module Curium
  module Kernels
    # Runs a frame's instructions, in order. The methods from +push+ on are those that {Opcodes} names.
    module Instructions
      RETURN = 1
      BREAK = 2

      private

      def slots = @flow.slots

      def frame = @flow.frame

      # @param in_loop [Boolean] whether the first instruction starts a loop that is being translated
      def sweep(first, last, in_loop: false)
        position = first
        while position <= last
          loop_end = frame.bytecode.loop_end(position) unless in_loop && position == first
          frame.position = position
          loop_end ? run_loop(position, loop_end) : run_instruction(position)
          position = (loop_end || position) + 1
          loop_end = nil
        end
      end

      def run_loop(head, last)
        @loops << Loop.new(self, head, last, -> { sweep(head, last, in_loop: true) })
        @loops.last.translate
        @loops.pop
      end

      def run_instruction(position)
        @flow.resume([@flow.leave, *frame.take(position)]) if frame.waiting.key?(position)
        instruction = frame.bytecode.instructions[position]
        @flow.attempt { __send__(instruction.name, *instruction.operands) }
      end

      def push(object) = slots << literal(object)

      def push_self = slots << own_self

      def drop(count) = slots.pop(count)

      def copy(count) = slots.concat(slots.last(count))

      def reverse(count) = slots.concat(slots.pop(count).reverse)

      def pick(depth) = slots << slots[-1 - depth]

      def put(depth) = slots[-1 - depth] = slots.last

      # The block may replace the slots.
      def replace(count) = yield(*slots.pop(count)).then { slots << _1 }

      def make_array(count) = replace(count) { |*parts| allocate(parts) }

      def make_range(excludes) = replace(2) { |*ends| range(ends, excludes == 1) }

      def expand(count)
        items = @flow.split(slots.pop) { |value| tuple(padded(elements_of(value) || [value], count)) }
        slots.concat(items.parts.reverse)
      end

      def get_local(operand, level, name)
        scope = frame.outer(level)
        slots << (scope.is_a?(Frame) ? slots[slot_in(scope, operand)] : captured_variable(scope, name))
      end

      def set_local(operand, level, name)
        scope = frame.outer(level)
        unless scope.is_a?(Frame)
          refuse("an assignment to `#{name}`, a variable outside the block",
                 "give the block's own another name, or write to an array in Curium.parallel")
        end
        value = slots.pop
        slots[slot_in(scope, operand)] = frame.library? ? value : firm(value)
      end

      def slot_in(scope, operand)
        refuse("a block that outlives the call that made it") unless frame.within?(scope)
        scope.exit.height + scope.bytecode.slot_of(operand)
      end

      def get_constant(name) = replace(2) { |scope, _| constant(scope, name) }

      def get_field(name) = slots << field(name)

      def jump(target) = go_to(target, nil, @flow.leave)

      def branch_if(target) = branch(target, true)

      def branch_unless(target) = branch(target, false)

      def branch_nil(target)
        condition = dispatch(slots.pop, :nil?)
        go_to(target, condition, @flow.branch(condition))
      end

      # After <tt>a && b</tt> or <tt>a || b</tt>, the copy that is left of +a+ is known to be true or not.
      def branch(target, taken)
        value = slots.pop
        is_copied = slots.last.equal?(value) && frame.bytecode.instructions[frame.position - 1].name == :copy
        condition = truth(value)
        arrival = @flow.branch(condition, taken:)
        sides = is_copied ? { taken => arrival&.slots, !taken => slots }.compact : {}
        sides.each { |truth, side| side[-1] = narrowed(value, truth) }
        go_to(target, condition, arrival)
      end

      def go_to(target, condition, arrival)
        @loops.last&.test = condition if frame.bytecode.instructions[frame.position].repeats
        frame.send_to(target, arrival)
      end

      def leave = leave_through(frame.exit)

      def escape(state)
        case state & 0xFF
        when RETURN then leave_through(frame.returner&.exit || refuse("`return` in its block", "use `next`"))
        when BREAK then leave_through(frame.closure.is_lambda ? frame.exit : break_exit)
        else unsupported("`redo` or `retry`")
        end
      end

      def break_exit
        exit = frame.closure.break_exit
        exit&.arrivals ? exit : refuse("`break` outside a loop", "use `next`")
      end

      def leave_through(exit)
        slots[exit.height..] = [slots.last]
        exit.arrivals << @flow.leave
      end

      def unsupported(construct) = refuse(construct)
    end
  end
end
