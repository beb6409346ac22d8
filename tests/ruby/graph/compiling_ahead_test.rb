# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

class CompilingAheadTest < MockMachineTestCase
  STANDARDIZED = <<~RUBY
    matrix = SFloat.from_binary("\\0" * (4 << 20), [1024, 1024])
    centred = matrix - matrix.mean(axis: 0)
    result = centred / NMath.sqrt((centred**2).mean(axis: 0))
  RUBY

  def setup
    super
    install_gpu
  end

  test "an evaluation compiles the kernels that it launches, and no other" do
    assert_equal [4, 4], counts_after("#{STANDARDIZED}; result.evaluate")
  end

  test "the last kernel is compiled before its result is allocated" do
    program = "#{STANDARDIZED}; begin; result.evaluate; rescue Curium::OutOfMemoryError; end"

    assert_equal [4, 3], counts_after(program, CURIUM_MEMORY_LIMIT: "6M")
  end

  test "many arrays that are evaluated together compile each kernel once" do
    program = <<~RUBY
      names = %i[sin cos tan exp log sqrt sinh cosh tanh atan] * 2
      Curium.evaluate(*names.map { NMath.public_send(_1, SFloat[1, 2, 3, 4]) })
    RUBY

    assert_equal [10, 20], counts_after(program)
  end

  test "the deepest evaluation fits half of a fiber's usual stack" do
    program = <<~RUBY
      matrix = SFloat.cast([[1] * 10] * 6)
      Fiber.new { 39.times.reduce(matrix) { |values, _| (-values).transpose.reshape(6, 10) }.evaluate }.resume
    RUBY

    assert_operator counts_after(program, RUBY_FIBER_MACHINE_STACK_SIZE: 256 << 10).last, :>=, 39
  end

  private

  def counts_after(program, **settings)
    program = "#{program}\nputs Curium.stats.values_at(:compiles, :launches)"
    on_machine(program, CURIUM_DEVICE: "cuda", **settings).split.map { Integer(_1) }
  end
end
