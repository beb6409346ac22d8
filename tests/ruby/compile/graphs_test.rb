# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

class CompiledGraphsTest < MockMachineTestCase
  # It has maps that share a launch, outputs in place, random numbers from memory, a check and a built-in kernel.
  STEP = <<~RUBY
    state = [[5], [3, 7], [300]].map { |shape| Array.new(2) { SFloat.zeros(shape).evaluate } }
    step = Curium.compile do |x, index|
      state.each { |mean, weight| weight.inplace - mean.store((mean * 0.9) + mean.new_zeros.rand) }
      x[index] = state[0][1][0..1]
      (x - x.mean).cumsum.sort
    end
    call = ->(number) { puts(number) || step.call(SFloat[1, 2, 3], Int32[0, 1]) }
  RUBY

  [75, 90].each do |architecture|
    test "from the second call on, a replay is one graph, on sm_#{architecture}" do
      install_gpu

      assert_equal "1\n2\ngraph\n3\ngraph\n",
                   on_machine("#{STEP}(1..3).each(&call)", CURIUM_DEVICE: "cuda", MOCK_ARCHITECTURE: architecture)
    end
  end

  test "no call waits for the compiler, and the graph takes over once its kernels are there" do
    install_gpu
    program = "#{STEP}(1..6).each { call[_1] && Curium.synchronize }"
    output = on_machine(program, CURIUM_DEVICE: "cuda", CURIUM_KERNELS: "auto")

    assert_match(/\A1\n2\n.*6\ngraph\n\z/m, output)
  end

  test "generic kernels run a replay command by command" do
    install_gpu

    refute_includes on_machine("#{STEP}(1..3).each(&call)", CURIUM_DEVICE: "cuda", CURIUM_KERNELS: "generic"), "graph"
  end
end
