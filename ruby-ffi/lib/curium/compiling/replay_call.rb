# frozen_string_literal: true

module Curium
  module Compiling
    # A curium_replay with its lists, for one call at a time.
    class ReplayCall
      # Where its last field lies, and the first of the lists that follow it.
      UNLESS_DUE = 48
      ARGUMENTS = 56
      DONE = 0

      attr_reader :memory

      # @param parameters [Array<Integer>] as {Formula#parameters}
      # @param kinds [Array] as {ResultTemplate#kinds}
      def initialize(array_count, parameters, kinds)
        @parameters = parameters
        @kinds = kinds
        @results_at = ARGUMENTS + (8 * array_count)
        @parameters_at = @results_at + (8 * kinds.size)
        @memory = FFI::MemoryPointer.new(@parameters_at + (Values::SIZE * parameters.size))
        start = @memory.address
        @memory.put_array_of_uint64(0, [start + ARGUMENTS, array_count, start + @parameters_at, parameters.size,
                                        start + @results_at, kinds.size])
      end

      def write_parameters(terms)
        @parameters.each_with_index do |term, index|
          Values.write(@memory, @parameters_at + (index * Values::SIZE), terms[term])
        end
      end

      # @param recording [Integer] its handle
      # @return [Array<NArray>, nil] nil if nothing was done
      def run(recording, unless_due)
        @memory.put_int64(UNLESS_DUE, unless_due ? 1 : 0)
        results = Call.open do |call|
          take_results(call) if call.int32(:curium_recording_replay, recording, @memory) == DONE
        end
      ensure
        release_results unless results
      end

      private

      def take_results(call)
        offset = @results_at - 8
        @kinds.map do |array_class, flags|
          id = @memory.get_uint64(offset += 8)
          array = call.adopt(array_class.allocate, id, ABI::Quick.curium_array_weigh(id), nil)
          @memory.put_uint64(offset, 0)
          flags == 0 ? array : array.__send__(:take_write_flags, flags)
        end
      end

      # What an interrupt left unowned.
      def release_results
        (@results_at...@parameters_at).step(8) do |offset|
          id = @memory.get_uint64(offset)
          @memory.put_uint64(offset, 0)
          ABI::Quick.curium_release(id, nil) unless id == 0
        end
      end
    end
  end
end
