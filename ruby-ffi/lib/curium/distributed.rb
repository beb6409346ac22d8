# frozen_string_literal: true

require_relative "distributed/world"

module Curium
  # Many processes, one for each GPU, on NCCL and MPI. Start the same script in each with +mpirun+ or +srun+.
  # @example
  #   world = Curium::Distributed.init
  #   world.all_reduce(Curium::DFloat[1, 2]) # the sum over the ranks
  module Distributed
    private_constant :LeftOperand, :Partition, :Payload, :ShardedElementwise, :ShardedReductions

    # Joins the job that a launcher has started, or else gives a world of one. It makes a GPU the default device by the
    # local rank, unless +CURIUM_DEVICE+ names the CPU or one GPU. Later calls give the same world.
    # @param timeout [Numeric, nil] the seconds to wait for another rank; at first +CURIUM_DISTRIBUTED_TIMEOUT+, or 600
    # @raise [DeviceError] if there is a launcher, but its MPI library is missing
    # @return [World]
    def self.init(timeout: nil)
      seconds = timeout.nil? ? 0.0 : Arguments.number(:init, "the timeout", timeout).to_f
      raise ArgumentError, "a timeout must be more than 0 seconds, not #{timeout}" if timeout && seconds.zero?

      owner = Call.open { |call| call.object(:curium_world_init, seconds) }
      Curium.__send__(:forget_default_device)
      @world ||= World.__send__(:new, owner) # rubocop:disable Naming/MemoizedInstanceVariableName -- init is a verb
    end
  end
end
