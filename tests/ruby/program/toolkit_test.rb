# frozen_string_literal: true

require_relative "../support/program_test_case"

class ProgramToolkitTest < ProgramTestCase
  on_gpu "the toolkit's headers work, and their types are known" do
    program = Program.new(<<~CUDA)
      #include <cstdint>
      #include <cub/block/block_reduce.cuh>
      #include <cuda/std/complex>
      #include <cuda_bf16.h>
      #include <cuda_fp16.h>
      using Complex = cuda::std::complex<double>;

      __global__ void total(const __half* x, __nv_bfloat16 scale, Complex turn, Complex* out) {
        __shared__ cub::BlockReduce<float, 64>::TempStorage scratch;
        const float sum = cub::BlockReduce<float, 64>(scratch).Sum(float(x[threadIdx.x]) * float(scale));
        if (threadIdx.x == 0) *out = turn * double(sum);
      }
    CUDA
    program.total(HFloat.new(64).seq, 0.5, 2i, out = DComplex.new(1), block: 64)

    assert_array DComplex, [2016i], out
    assert_raises(TypeError) { program.total(BFloat.new(64).seq, 0.5, 2i, out) }
    assert_raises(TypeError) { program.total(HFloat.new(64).seq, 0.5, 2i, SComplex.new(2)) }
  end
end
