# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

# When kernels are compiled, and who waits for that. The mock's kernels do nothing, but NVRTC is real.
class CompilingTest < MockMachineTestCase
  HELPERS = <<~'RUBY'
    def compiles = Curium.stats[:compiles]
    def compiling? = Dir.glob("/proc/self/task/*/comm").any? { (File.read(_1) rescue "").start_with?("curium-compiler") }
    def settle = (sleep 0.01 while compiling?)
    def stored(*shape) = SFloat.from_binary("\0" * 4 * shape.reduce(:*), shape)
    def burden(array) = %i[sin cos tan exp log sinh cosh tanh erf lgamma].each { NMath.public_send(_1, DFloat.cast(array)).evaluate }
  RUBY

  def setup
    super
    install_gpu
  end

  test "small work that is done once compiles nothing" do
    assert_equal "0\n", on_gpu(<<~RUBY)
      x = stored(50, 30)
      counts = Int32.cast(x).evaluate
      [NMath.exp(x) + x.transpose.sum(axis: 0)[true, :new], x.var(axis: 0), x.cumsum(axis: 1), x.sort_index,
       x[0, true].searchsorted(x), counts.cumprod(axis: 1), SFloat.new(9).rand_norm].each(&:evaluate)
      settle
      p compiles
    RUBY
  end

  test "small work that is repeated is compiled behind the program, once for all lengths" do
    assert_equal "[0, true]\n3\n3\n", on_gpu(<<~RUBY)
      work = ->(rows, length) { stored(rows, length).then { [_1.sum(axis: 0), _1 * _1[0, true], _1 / _1.sum(axis: 1, keepdims: true)].each(&:evaluate) } }
      2.times { work[8, 33] }
      p [compiles, compiling?]
      settle
      p compiles
      [2, 3, 64].cycle.first(6).product([4, 5, 16, 127, 1000]).each { work[*_1] }
      settle
      p compiles
    RUBY
  end

  test "large work starts at once, and waits for its kernel when it is repeated or synchronised" do
    assert_equal "0\n1\n2\n", on_gpu(<<~RUBY)
      x = stored(1 << 24)
      2.times { NMath.exp(x).evaluate && p(compiles) }
      NMath.log(x).evaluate
      Curium.synchronize
      p compiles
    RUBY
  end

  test "other threads use the GPU while one waits for the compiler" do
    assert_equal "[true, 0]\n", on_gpu(<<~RUBY)
      x = stored(8)
      x.sum
      kernel = ElementwiseKernel.new("T x", "T y", "y = x; \#{'y = tgamma(double(y)) + jn(3, double(y));' * 2}")
      waiter = Thread.new { kernel.call(x) }
      Thread.pass until waiter.stop?
      (x * 2).max
      p [waiter.alive?, compiles]
      waiter.join
    RUBY
  end

  test "a program may fork and exit while kernels compile" do
    assert_equal "[true, true]\ntrue\n", on_gpu(<<~RUBY)
      2.times { burden(stored(8)) }
      p [compiling?, Process.wait2(fork { nil }).last.success?]
      settle
      p compiles == 10
      2.times { burden(stored(8) + 1) }
      sleep 0.05
    RUBY
  end

  test "a program may exit during the first compile" do
    [0, 0.01, 0.04].each { assert_empty on_gpu("2.times { burden(stored(8)) }; sleep #{_1}") }
  end

  test "CURIUM_KERNELS forces either way, and refuses other words" do
    program = "attempt { 3.times { (stored(8) + 1).evaluate }; settle; compiles }"

    assert_equal %W[0\n 1\n], %w[generic compiled].map { on_gpu(program, CURIUM_KERNELS: _1) }
    assert_match(/CURIUM_KERNELS is .*fast.*; give auto, generic/, on_gpu(program, CURIUM_KERNELS: "fast"))
  end

  test "the deepest evaluation fits half of a fiber's usual stack" do
    program = <<~RUBY
      matrix = SFloat.cast([[1] * 10] * 6)
      Fiber.new { 39.times.reduce(matrix) { |values, _| (-values).transpose.reshape(6, 10) }.evaluate }.resume
      Fiber.new { 39.times.reduce(matrix) { |values, _| values * values }.evaluate }.resume
      p Curium.stats[:launches]
    RUBY

    assert_operator Integer(on_gpu(program, RUBY_FIBER_MACHINE_STACK_SIZE: 256 << 10)), :>=, 39
  end

  private

  def on_gpu(program, **settings)
    on_machine(HELPERS + program, CURIUM_DEVICE: "cuda", CURIUM_KERNELS: "auto", **settings)
  end
end
