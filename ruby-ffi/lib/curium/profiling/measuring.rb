# frozen_string_literal: true

# Profiling and timing a block.
module Curium
  autoload :Profiling, "#{__dir__}.rb"
  %i[Profile Timing].each { |name| autoload name, "#{__dir__}/#{name.downcase}" }
  private_constant :Profiling

  class << self
    # Records every kernel, copy and memset of the process during the block, with the Ruby line that started it.
    # The arrays in the block's value are evaluated before it ends.
    # @param limit [Integer] how many records to keep; the rest are counted as dropped
    # @raise [DeviceError] if another profile is running
    # @return [Profile]
    def profile(limit: profiling::Session::LIMIT, &block) = profiling::Session.record(limit, &block)

    # Marks the block in the profile that is running, if any, and through NVTX in Nsight. It evaluates nothing.
    # @return the block's value
    def range(label, &block) = profiling.range(label, &block)

    # Times the block, and the evaluation of the arrays in its value, between events on the current stream.
    # @param runs [Integer, nil] by default, as many as fit in half a second, from 5 to 1,000
    # @param warmups [Integer] the runs before those, which compile the kernels
    # @return [Timing]
    def benchmark(runs: nil, warmups: 3, &block) = profiling::Stopwatch.measure(runs, warmups, &block)

    private

    def profiling = Parts.load(:profile).first
  end
end
