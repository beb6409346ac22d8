# frozen_string_literal: true

# Work that keeps a GPU's stream busy, so that a missing wait on another stream shows as a wrong value.
module SlowWork
  DELAY = Curium::ElementwiseKernel.new("T x", "T y", <<~CUDA, "delay")
    for (const long start = clock64(); i == 0 && clock64() - start < 60'000'000;) {}
    y = x;
  CUDA

  # A copy of the array, which on a GPU is finished some 30 ms after it is started.
  def slowly(array) = array.device.cpu? ? array.dup.evaluate : DELAY.call(array)

  # Runs the block several times, since the first waits for its kernels to compile.
  def rounds(&) = 1.upto(3, &)
end
