# frozen_string_literal: true

module Curium
  module Compiling
    # One run of a block, in which the library records what it is asked to do.
    class Trace
      # @param given [CallArguments]
      # @param before [CapturedState]
      # @return [Recording]
      def self.record(block, given, before)
        at_line_of(before) do |holder|
          holder.borrow(:curium_trace_begin, *Arguments.handles(given.arrays)) do |id|
            at_line_of(before) { |call| before.undoing_on_error { new(id, given, before).record(block, call) } }
          end
        end
      end

      def self.at_line_of(state)
        Call.open do |call|
          call.use_origin(SourceLines.number_of(state.line))
          yield call
        end
      end
      private_class_method :at_line_of

      # @return [Integer] its handle
      attr_reader :id

      # @return [Formula]
      attr_reader :formula

      def initialize(id, given, before)
        @id = id
        @given = given
        @before = before
        @formula = Formula.new(given.floats)
        @refusals = []
      end

      # @param call [Call] one that is no part of the trace
      def record(block, call)
        made = {}.compare_by_identity
        placeholders = @given.arrays.map.with_index { |array, at| made[array] ||= placeholder_for(array, at, call) }
        template = ResultTemplate.new(run(block, placeholders), placeholders, @before, self)
        raise @refusals.first unless @refusals.empty?

        owner = call.object(:curium_trace_finish, @id, *Arguments.handles(template.arrays))
        Recording.new(owner, @given, @formula, template, @before.after_block)
      end

      def sums = @sums ||= CompensatedSums.new(self)

      # A block that rescued this would record its fallback, which is not what it does uncompiled.
      def note_refusal(error) = @refusals << error

      # @return [Integer] the number of the user's line
      def origin = SourceLines.number_of(SourceLines.here)

      # @param id [Integer] a new handle, of a CURIUM_VALUE_TRACED
      def number_at(id) = number_in(Call.open { |call| call.owner_for(id) }.to_narray)

      # @param array [NArray] with no axes, which is never written to. Like a plain number, it outlasts a scope.
      def number_in(array) = new_number(array: array.keep)

      # @param term [Integer] of the formula
      def number_for(term) = new_number(term:)

      # @return [NArray] which holds that term of the formula in each replay
      def parameter(term)
        type = ElementType.of(@formula.kind_of(term) == Float ? DFloat : Int64)
        device = (@given.arrays.first || @before.arrays.first)&.device || Curium.device
        array = Call.open { |call| call.handle(:curium_trace_parameter, @id, type.number, device.index) }.to_narray
        @formula.parameters << term
        array
      end

      # Has each replay raise the error where the mask has a 1.
      def check(mask, error, message)
        Call.open { |call| call.invoke(:curium_trace_check, @id, Handle.id_of(mask), ABI::ERRORS.key(error), message) }
      end

      private

      def new_number(**parts)
        TracedNumber.__send__(:new, self, **parts).tap { @before.refuse_test_for(_1.__send__(:example).class) }
      end

      def placeholder_for(array, index, call)
        handle = call.handle(:curium_trace_stand_in, @id, index)
        placeholder = array.class.allocate.__send__(:attach_handle, handle, nil)
        placeholder.__send__(:restore_variables, array.__send__(:users_variables))
        placeholder.__send__(:take_write_flags, array.__send__(:write_flags))
      end

      # A raw call enters the GPU's context first, and is refused there.
      def run(block, placeholders)
        positional, keywords = @given.with(placeholders, Array.new(@given.floats.size) { number_for(_1) })
        keeping_unchanged([positional, keywords]) do
          Interrupts.with_fiber_variable(:curium_context, nil) do
            Interrupts.with_fiber_variable(:curium_trace, self) { block.call(*positional, **keywords) }
          end
        end
      end

      def keeping_unchanged(arguments)
        before = contents_of(arguments)
        value = yield
        return value if contents_of(arguments).eql?(before)

        Compiling.fail_at(@before.line, "the block changes an Array, Hash or Struct among its arguments, or the " \
                                        "shape of an array, which a replay would not; use `store` on the arrays, " \
                                        "or return new ones")
      end

      def contents_of(arguments)
        contents = []
        Tree.each_leaf(arguments, contents) { contents << ((_1 in NArray) ? Handle.id_of(_1) : _1) }
        contents
      end
    end
  end
end
