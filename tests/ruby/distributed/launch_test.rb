# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/launcher"

class LaunchTest < CuriumTest
  include Launcher

  SUITE = File.expand_path("../support/several_ranks.rb", __dir__)

  [["Open MPI", 2], ["Open MPI", 3], ["MPICH", 3]].each do |mpi, ranks|
    __send__(ranks == 2 ? :on_each_device : :on_cpu, "#{ranks} ranks of #{mpi} pass the tests", signatures: false) do
      output, status = launch(mpi, ranks, SUITE, "--seed", "1")

      assert_predicate status, :success?, output
      assert_equal ranks, output.scan(/\d\d runs, \d+ assertions, 0 failures, 0 errors, 0 skips/).size, output
    end
  end

  Launcher::COMMANDS.each_key do |mpi|
    on_cpu "under #{mpi}, a rank that never arrives ends the others in time", signatures: false do
      assert_fails mpi, /not every rank has arrived within the timeout of 0.5 s.*of no more use/m, <<~RUBY
        world = Curium::Distributed.init.tap { _1.timeout = 0.5 }
        sleep if world.rank == 1
        world.barrier rescue warn $!.message
        world.barrier
      RUBY
    end

    on_cpu "under #{mpi}, so does one that never starts", signatures: false do
      assert_fails mpi, /not every rank has started within the timeout of 1 s/,
                   'ENV["NCCL_HOSTID"] == "rank1" ? sleep : Curium::Distributed.init(timeout: 1)'
    end

    on_cpu "under #{mpi}, one that ends early is named, and one that dies ends the job", signatures: false do
      program = "world = Curium::Distributed.init; world.rank == 1 ? %s : world.all_reduce(1)"

      assert_fails mpi, /rank 1 has ended/, format(program, "exit")
      assert_fails mpi, /Killed|signal 9/, format(program, "Process.kill(:KILL, $$)")
      assert_fails mpi, /on purpose/, format(program, "raise('on purpose')")
    end
  end

  on_cpu "a rank may work on for longer than the timeout, and fork, after the others end", signatures: false do
    output, status = launch("Open MPI", 2, "-rcurium", "-e", <<~RUBY)
      world = Curium::Distributed.init.tap { _1.timeout = 0.5 }
      Process.wait(fork { world.barrier rescue puts $!.message }) && sleep(1) && puts("done") if world.rank == 0
    RUBY

    assert_equal [true, "a forked process is no rank of its parent's world\ndone\n"], [status.success?, output]
  end

  on_cpu "a launcher whose library is missing, or is another's, is an error with its cure", signatures: false do
    program = "Distributed.init rescue puts $!.message"

    assert_match(/libnone.so was not found; set CURIUM_MPI_LIBRARY/,
                 output_of(program, "PMI_SIZE" => "2", "CURIUM_MPI_LIBRARY" => "libnone.so"))
    assert_match(/use mpirun or srun/, output_of(program, "WORLD_SIZE" => "2", "RANK" => "0"))
    assert_fails "Open MPI", /OMPI_COMM_WORLD_SIZE is 2, but MPI sees 1/, "Curium::Distributed.init",
                 "CURIUM_MPI_LIBRARY" => "libmpich.so.12"
  end

  private

  def assert_fails(mpi, cause, program, env = {})
    output, status = launch(mpi, 2, "-rcurium", "-e", program, env:)

    assert_match cause, output
    refute_includes [0, 124], status.exitstatus, output
  end
end
