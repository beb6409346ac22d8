# frozen_string_literal: true

# Starting work, waiting for it, and counting and timing it.
module Curium
  %i[Profile Profiling Timing].each { |name| autoload name, "#{__dir__}/#{name.downcase}" }
  private_constant :Profiling

  class << self
    # Starts the work that computes the arrays. It does not wait for a GPU, which makes one pass for reductions of one
    # shape over a common source.
    # @return [Array<NArray>] the arrays
    def evaluate(*arrays)
      raise TypeError, "evaluate: expected arrays, not #{arrays.grep_v(NArray).first.class}" unless arrays.all?(NArray)

      Call.open { |call| call.invoke(:curium_evaluate_all, arrays.map { Handle.of(_1).id }.pack("Q*"), arrays.size) }
      arrays
    end

    # Waits for the work that has been started, on every device.
    # @return [nil]
    def synchronize = Call.open { |call| call.invoke(:curium_synchronize) }

    # The process's counters, summed over every device.
    # @return [Hash{Symbol => Integer}] +:launches+, +:compiles+, +:live_bytes+, +:peak_bytes+,
    #   +:allocated_bytes+ and +:copied_bytes+
    def stats
      Call.open do |call|
        ABI::COUNTERS.each_with_index.to_h do |name, number|
          call.invoke(:curium_counter, number, call.output)
          [name, call.output.read_int64]
        end
      end
    end

    # Records every kernel, copy and memset of the process during the block, with the Ruby line that started it.
    # The arrays in the block's value are evaluated before it ends.
    # @param limit [Integer] how many records to keep; the rest are counted as dropped
    # @raise [DeviceError] if another profile is running
    # @return [Profile]
    def profile(limit: Profiling::Session::LIMIT, &block) = Profiling::Session.record(limit, &block)

    # Marks the block in the profile that is running, if any, and through NVTX in Nsight. It evaluates nothing.
    # @return the block's value
    def range(label, &block) = Profiling.range(label, &block)

    # Times the block, and the evaluation of the arrays in its value, between events on the current stream.
    # @param runs [Integer, nil] by default, as many as fit in half a second, from 5 to 1,000
    # @param warmups [Integer] the runs before those, which compile the kernels
    # @return [Timing]
    def benchmark(runs: nil, warmups: 3, &block) = Profiling::Stopwatch.measure(runs, warmups, &block)
  end
end
