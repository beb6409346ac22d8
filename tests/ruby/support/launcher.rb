# frozen_string_literal: true

# Starts a Ruby program as several ranks on this machine, on the current device.
module Launcher
  # Debian names each MPI's mpirun after it. Both keep to the loopback interface.
  COMMANDS = {
    "Open MPI" => %w[mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader],
    "MPICH" => %w[mpirun.mpich -launcher fork -iface lo]
  }.freeze
  SETTINGS = { "UCX_TLS" => "self,sm", "NCCL_SOCKET_IFNAME" => "lo", "NCCL_IB_DISABLE" => "1",
               "CURIUM_DISTRIBUTED_TIMEOUT" => "120" }.freeze

  # NCCL lets ranks share a GPU only if it takes them for different hosts.
  PRELUDE = 'NCCL_HOSTID=rank$OMPI_COMM_WORLD_RANK$PMI_RANK exec "$@"'

  # @return [Array(String, Process::Status)] all that they printed
  def launch(mpi, ranks, *arguments, env: {})
    env = { "CURIUM_DEVICE" => Curium.device.to_s, **SETTINGS, **env }
    Open3.capture2e(env, "timeout", "-k", "5", "300", *COMMANDS.fetch(mpi), "-n", ranks.to_s, "sh", "-c", PRELUDE, "sh",
                    CuriumTest::RUBY, *arguments, stdin_data: "")
  end
end
