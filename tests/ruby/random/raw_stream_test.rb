# frozen_string_literal: true

require_relative "../test_helper"

# tests/capi/random_test.cpp compares the CPU's stream with Random123's.
class RawStreamTest < CuriumTest
  CURAND = <<~CUDA
    #include <curand_kernel.h>

    __global__ void draw(unsigned* words, int count, unsigned long long seed, unsigned long long skipped) {
      curandStatePhilox4_32_10_t state;
      curand_init(seed, 0, skipped, &state);
      for (int i = 0; i < count; ++i) words[i] = curand(&state);
    }
  CUDA

  on_gpu "the raw stream is that of cuRAND's device Philox" do
    program = Program.new(CURAND)
    # After the longer skip, the words straddle the counter's carry into its second word.
    [0, 42, 0x0123_4567_89AB_CDEF, (2**64) - 1].product([0, (2**34) - 2000]).each do |seed, skipped|
      expected = UInt32.zeros(4001).tap { program.draw(_1, _1.size, seed, skipped, grid: 1, block: 1) }
      generator = Curium::Random::Generator.new(seed:)
      drawn = [skipped, 4001].map { generator.integers(_1, high: 2**32, dtype: UInt32) }.last

      assert_equal expected.to_a, drawn.to_a, [seed, skipped]
    end
  end
end
