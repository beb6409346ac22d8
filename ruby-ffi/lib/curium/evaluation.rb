# frozen_string_literal: true

# Starting work, waiting for it and counting it.
module Curium
  class << self
    # Starts the work that computes the arrays. It does not wait for a GPU.
    # @return [Array<NArray>] the arrays
    def evaluate(*arrays) = arrays.each(&:evaluate)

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
  end
end
