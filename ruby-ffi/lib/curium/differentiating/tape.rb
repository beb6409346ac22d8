# frozen_string_literal: true

module Curium
  module Differentiating
    # A curium_tape, for as long as a block runs.
    class Tape
      class << self
        # @param arrays [Array<NArray>] to differentiate by
        def open(arrays)
          Interrupts.with_fiber_variable(:curium_pullbacks, Differentiating.pullbacks || []) do
            Call.open do |call|
              call.borrow(:curium_tape_begin, *handles_of(arrays)) { |id| yield new(id, arrays.size) }
            end
          end
        end

        # One call of {Curium.custom_gradient}'s function.
        def custom(block, arguments, keywords)
          pullbacks = Differentiating.pullbacks
          constants = arguments.map { pullbacks && (_1 in NArray) ? Curium.stop_gradient(_1) : _1 }
          value, pullback = block.call(*constants, **keywords)
          unless (value in NArray) && pullback.respond_to?(:call)
            raise TypeError, "custom_gradient: the block must give an array, and something to call for its derivative"
          end
          return value unless pullbacks

          tag = pullbacks.push(pullback).size
          Call.open { _1.array(:curium_custom_gradient, Handle.id_of(value), *handles_of(arguments.grep(NArray)), tag) }
        end

        # @return [Array(String, Integer)] as C takes a list
        def handles_of(arrays) = [arrays.map { Handle.id_of(_1) }.pack("Q*"), arrays.size]
      end

      def initialize(id, count)
        @id = id
        @count = count
      end

      # @return [Array<NArray>]
      def stand_ins = each_argument(:curium_tape_stand_in)

      # @param target [NArray, nil]
      # @return [Array<NArray>]
      def gradients(target)
        given = [target].compact
        tag = FFI::MemoryPointer.new(:int64)
        while (cotangent = Call.open { _1.handle(:curium_tape_backward, @id, *Tape.handles_of(given), tag) })
          given = [Differentiating.pullbacks[tag.read_int64 - 1].call(cotangent.to_narray)].flatten
          raise TypeError, "custom_gradient: the derivative gives #{Shown[given]}, not arrays" unless given.all?(NArray)
        end
        each_argument(:curium_tape_gradient)
      end

      private

      def each_argument(function) = Array.new(@count) { |index| Call.open { _1.array(function, @id, index) } }
    end
  end
end
