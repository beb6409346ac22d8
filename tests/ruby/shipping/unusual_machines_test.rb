# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

class UnusualMachinesTest < MockMachineTestCase
  test "a GPU with no memory pools works on plain allocations" do
    install_gpu

    assert_equal %(["cuda:0", [1.0, 2.0], 0]\n), on_machine(<<~RUBY, MOCK_NO_POOLS: 1)
      a = DFloat[1, 2]
      40.times { |n| Curium.scope { DFloat.from_binary("\\0" * (2**25 + 8 * n)) && nil } }
      Curium.release_memory
      p [a.device.to_s, a.to_a, File.read("/proc/self/status")[/VmRSS:\\s*(\\d+)/, 1].to_i / 2**18]
    RUBY
  end

  test "an old card hides no other" do
    install_gpu
    program = 'puts [Curium.device, DFloat[1].to("cpu").to("cuda").device, *Curium.devices].join(" ")'

    assert_equal "cuda:1 cuda:1 cpu cuda:1\n", on_machine(program, MOCK_ARCHITECTURE: "70 75")
    assert_equal "cuda:0 cuda:0 cpu cuda:0 cuda:2\n", on_machine(program, MOCK_ARCHITECTURE: "90 61 86")
    assert_match(/\Acannot use cuda:1: .*sm_61/,
                 on_machine('attempt { DFloat[1].to("cuda:1") }', MOCK_ARCHITECTURE: "90 61 86"))
  end

  test "a large product of integers needs no cuBLAS" do
    install_gpu

    assert_equal "[512, 512]\n", on_machine("p Int32.ones(512, 512).then { _1.dot(_1).evaluate.shape }")
  end

  test "a processor with AVX2 and no F16C" do
    skip "this is no x86-64 processor" unless RUBY_PLATFORM.start_with?("x86_64")
    program = "print (Curium::HFloat.new(64).seq + 1).sum"

    assert_equal "2080.0",
                 run!("env", "CURIUM_DEVICE=cpu", "qemu-x86_64", "-cpu", "max,-f16c", RUBY, "-rcurium", "-e", program)
  end

  test "CURIUM_EAGER is on, off or refused" do
    program = "attempt { (DFloat.ones(2) + 1) && Curium.stats[:launches] > 0 }"
    answers = %w[1 true false OFF].map { on_machine(program, CURIUM_EAGER: _1, CURIUM_DEVICE: "cpu").chomp }

    assert_equal %w[true true false false], answers
    assert_match(/CURIUM_EAGER is .*maybe/, on_machine(program, CURIUM_EAGER: "maybe", CURIUM_DEVICE: "cpu"))
  end
end
