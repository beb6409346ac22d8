# frozen_string_literal: true

module Curium
  module Differentiating
    # A curium_tape, for as long as a block runs.
    class Tape
      # Those whose blocks are running, on any thread. An array does not say which it depends on.
      OPEN = {}.compare_by_identity

      class << self
        # @param arrays [Array<NArray>] to differentiate by
        def open(arrays, &)
          Interrupts.with_fiber_variable(:curium_differentiating, true) do
            Call.open do |call|
              call.borrow(:curium_tape_begin, *Arguments.handles(arrays)) { |id| new(id, arrays.size).listed(&) }
            end
          end
        end
      end

      # @return [Hash{Integer => CustomCall}] by their tags
      attr_reader :custom_calls

      def initialize(id, count)
        @id = id
        @count = count
        @custom_calls = {}
      end

      def listed
        OPEN[self] = true
        yield self
      ensure
        OPEN.delete(self)
      end

      # @return [Array<NArray>]
      def placeholders = each_argument(:curium_tape_stand_in)

      # @param target [NArray, nil]
      # @return [Array<NArray>]
      def gradients(target)
        given = [target].compact
        tag = FFI::MemoryPointer.new(:int64)
        while (cotangent = Call.open { _1.handle(:curium_tape_backward, @id, *Arguments.handles(given), tag) })
          given = @custom_calls.fetch(tag.read_int64).pull_back(cotangent.to_narray)
        end
        each_argument(:curium_tape_gradient)
      end

      private

      def each_argument(function) = Array.new(@count) { |index| Call.open { _1.array(function, @id, index) } }
    end
  end
end
