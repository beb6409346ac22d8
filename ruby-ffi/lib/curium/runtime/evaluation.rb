# frozen_string_literal: true

# Starting work, waiting for it, and counting it.
module Curium
  class << self
    # Starts the work that computes the arrays. It does not wait for a GPU, which makes one pass for reductions of one
    # shape over a common source.
    # @param values [Array<NArray, Array, Hash>] in Arrays and Hashes, whatever is no array is passed over
    # @return [Array] the arguments
    def evaluate(*values)
      are_numbers = values.all? { _1.is_a?(NArray) && !_1.__send__(:holds_objects?) }
      arrays = are_numbers ? values : Results.arrays_given(:evaluate, values)
      Call.open { |call| call.invoke(:curium_evaluate_all, *Arguments.handles(arrays)) }
      values
    end

    # Waits for the work that has been started, on every device.
    # @return [nil]
    def synchronize = Call.open { |call| call.invoke(:curium_synchronize) }

    # Collects garbage, waits for every device, and gives the memory that is kept for reuse back to the system. A GPU
    # gives back what has been freed on its own, within three seconds of falling idle.
    # @return [nil]
    def release_memory
      Compiling.forget_older_recordings
      BATCHES.collect(full: true)
      Waiting.for_finalizers
      Call.open { |call| call.invoke(:curium_release_memory) }
      nil
    end

    # The process's counters, summed over every device.
    # @return [Hash{Symbol => Integer}] +:launches+, +:compiles+, +:live_bytes+, +:peak_bytes+,
    #   +:allocated_bytes+, +:copied_bytes+, +:waits+, +:recordings+ and +:replays+
    def stats
      Call.open do |call|
        ABI::COUNTERS.each_with_index.to_h do |name, number|
          call.invoke(:curium_counter, number, call.output)
          [name, call.output.read_int64]
        end
      end
    end
  end
end
