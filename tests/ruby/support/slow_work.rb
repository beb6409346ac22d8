# frozen_string_literal: true

# Work that keeps a GPU's stream busy, so that a missing wait on another stream shows as a wrong value.
module SlowWork
  PATH = __FILE__

  DELAY = Curium::ElementwiseKernel.new("T x", "T y", <<~CUDA, "delay")
    for (const long start = clock64(); i == 0 && clock64() - start < 60'000'000;) {}
    y = x;
  CUDA

  GATE = <<~CUDA
    __global__ void gate(unsigned long long address) {
      const volatile int* open = (const volatile int*)address;
      for (const long long start = clock64(); !*open && clock64() - start < 40'000'000'000;) {}
    }
  CUDA

  # Blocks the current stream of a GPU, until the lambda that it returns is called. Lest a test hang, it gives way
  # after some 20 s.
  def self.hold_up_gpu
    return -> {} if Curium.device.cpu?

    open = (@latch = Curium::Int32[0].pin).data_pointer
    (@gate ||= Curium::Program.new(GATE)).gate(open.address, grid: 1, block: 1)
    -> { open.write_int32(1) }
  end

  def self.holding_up_gpu
    release = hold_up_gpu
    yield
  ensure
    release&.call
    Curium.synchronize
  end

  # A copy of the array, which on a GPU is finished some 30 ms after it is started.
  def slowly(array) = array.device.cpu? ? array.dup.evaluate : DELAY.call(array)

  # Runs the block several times, since the first waits for its kernels to compile.
  def rounds(&) = 1.upto(3, &)
end
