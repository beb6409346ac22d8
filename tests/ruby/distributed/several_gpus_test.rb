# frozen_string_literal: true

require_relative "../support/launcher"
require_relative "../support/mock_machine_test_case"

# No test machine has two GPUs, so a mock driver shows which calls are made.
class SeveralGpusTest < MockMachineTestCase
  PEER_CALLS = <<~C
    #include <stdio.h>
    #include <string.h>
    static int say(const char* what) { return puts(what), fflush(stdout); }
    int cuDeviceCanAccessPeer(int* answer) { return *answer = 1, 0; }
    int cuMemPoolSetAccess(void) { return say("link"); }
    int cuStreamWaitEvent(void) { return say("order"); }
    int cuMemcpyPeerAsync(void* to, void* there, const void* from, void* here, size_t bytes) {
      return memcpy(to, from, bytes), say("copy");
    }
  C

  test "an array goes straight from one GPU to another, in the order of both" do
    link_real("loader", "libnvrtc")
    File.write(source = "#{@root}/peer.c", PEER_CALLS)
    install_succeeding("libcuda.so.1", "driver", "-DRELEASE=13000", "#{MOCKS}/driver.c", source)
    output = on_machine(<<~RUBY, MOCK_ARCHITECTURE: "90 90")
      first = Int32[1, 2, 3].to("cuda:0")
      copies = Array.new(2) { first.to("cuda:1") }
      puts Curium.stats[:waits], copies.last.device, copies.last.to_a.inspect
    RUBY

    assert_equal ["link", *%w[order copy order] * 2, "0", "cuda:1", "[1, 2, 3]"], output.lines(chomp: true)
  end

  test "each rank takes a GPU by its local rank" do
    install_gpu
    env = { "LD_LIBRARY_PATH" => "#{@root}/loader:#{ENV.fetch('LD_LIBRARY_PATH', nil)}", "MOCK_ARCHITECTURE" => "90 90",
            "CURIUM_DEVICE" => nil }
    program = %(Curium.device; w = Curium::Distributed.init; print [w.rank, w.device, Curium.device].join(" ") + "\n")
    output, = Object.new.extend(Launcher).launch("MPICH", 3, "-rcurium", "-e", program, env:)

    assert_equal ["0 cuda:0 cuda:0", "1 cuda:1 cuda:1", "2 cuda:0 cuda:0"], output.lines(chomp: true).sort
  end
end
