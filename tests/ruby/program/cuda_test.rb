# frozen_string_literal: true

require_relative "../support/program_test_case"

class ProgramCudaTest < ProgramTestCase
  SOURCE = <<~CUDA
    #include <stdint.h>
    #include <stdio.h>
    enum class Mode : uint8_t { Add, Set };
    __device__ int calls;

    template <class T> __global__ void scale(T* x, T by) { x[threadIdx.x] *= by; }
    template <int N> __global__ void constant(int* out) { static_assert(N > 0, "not positive"); *out = N; }
    __global__ void fill(float* out) { *out = 1; }
    __global__ void fill(int64_t* out) { *out = 2; }
    namespace image { __global__ void blur(int* out) { *out = ++calls; } }
    namespace { __global__ void hidden(int* out) { *out = ++calls; } }
    static __global__ void unused(int* out) { *out = 9; }
    __global__ void choose(bool* out, Mode mode, bool flag) { *out = mode == Mode::Set && flag; }
    __global__ void __launch_bounds__(64) bounded(int* out) { *out = blockDim.x; }
    __global__ void shared(int* out, int n) {
      extern __shared__ int tile[];
      for (int i = threadIdx.x; i < n; i += blockDim.x) tile[i] = i;
      __syncthreads();
      *out = tile[n - 1];
    }
    __global__ void spin(int* out, long long cycles) {
      for (const long long start = clock64(); clock64() - start < cycles;) {}
      *out = 1;
    }
  CUDA

  on_gpu "templates are instantiated by name, and checked" do
    program["scale<float>"].call(floats = SFloat[1, 2], 1.5, block: 2)
    program["scale<unsigned char>"].call(bytes = UInt8[1, 2], 3, block: 2)

    assert_equal [[1.5, 3], [3, 6], 4], [floats.to_a, bytes.to_a, answer_of(program["constant<2 + 2>"])]
    assert_error(TypeError, /scale<float>\(float\*, float\)/) { program["scale<float>"].call(bytes, 1) }
    assert_error(CompileError, /program.cu\(7\).*not positive/) { program["constant<0>"] }
    assert_error(ArgumentError, /no kernel "scale".* scale<float>/) { program[:scale] }
  end

  on_gpu "namespaces, overloads and static kernels are found, and share the program's variables" do
    first = answer_of(program["image::blur"])

    assert_equal [first + 1, 9], [answer_of(program[:hidden]), answer_of(program[:unused])]
    assert_equal [1, 2], [answer_of(program["fill(float *)"], SFloat), answer_of(program["fill(long long*)"], Int64)]
    assert_error(ArgumentError, /fill is overloaded; name one of .*"fill\(float\*\)"/) { program[:fill] }
  end

  on_gpu "an extern C kernel in a namespace is named with it" do
    program = compile("namespace a { KERNEL in(int* out) { *out = 1; } }\nKERNEL out(int* out) { *out = 2; }")

    assert_equal [1, 2], [answer_of(program["a::in"]), answer_of(program[:out])]
    assert_error(ArgumentError, /name it as "space::in"/) { program[:in] }
  end

  on_gpu "a kernel may have the name of a built-in function" do
    program = compile("KERNEL all(int* out) { *out = 1; }\n__global__ void max(int* out) { *out = 2; }")

    assert_equal [1, 2], [answer_of(program[:all]), answer_of(program[:max])]
  end

  on_gpu "an enum takes the range of its integer, and bool takes Bit and true" do
    program.choose(out = Bit.new(1), 1, true)

    assert_array Bit, [1], out
    assert_error(RangeError, /Mode takes 0 to 255/) { program.choose(out, 256, true) }
    assert_error(RangeError, /bool takes 0 to 1/) { program.choose(out, 1, 2) }
  end

  on_gpu "the default block keeps to the kernel's bounds" do
    program.bounded(out = Int32.new(1))

    assert_array Int32, [64], out
    assert_error(RangeError, /128 threads, but this kernel can have 64/) { program.bounded(out, block: 128) }
  end

  on_gpu "dynamic shared memory goes beyond 48 KB" do
    program.shared(out = Int32.new(1), 15_000, shared_memory: 60_000)

    assert_array Int32, [14_999], out
    assert_error(RangeError, /this kernel can have 0 to \d{5}/) { program.shared(out, 1, shared_memory: 2**20) }
  end

  on_gpu "a launch goes to the stream that it names, and does not wait" do
    stream = Stream.new
    program.spin(out = Int32.zeros(1).evaluate, 1, block: 1)
    program.spin(out, 500_000_000, block: 1, stream:)

    refute_predicate stream.record, :done?
    assert_array Int32, [1], out
  end

  on_gpu "arrays and streams must be on the kernel's GPU" do
    assert_error(DeviceError, /argument 1 is on cpu.*to\("cuda:\d"\)/) { program.bounded(Int32[1].to("cpu")) }
    assert_error(DeviceError, /stream is on cpu/) { program.bounded(Int32[1], stream: Stream.new("cpu")) }
    assert_equal "cuda:0", Curium.with_device("cpu") { Program.new("").target }
  end

  on_gpu "a source that was compiled before comes from the disk cache" do
    with_files("n.h" => "#define N 3") do |folder|
      source = "#include <n.h>\nKERNEL k(int* out) { *out = N; }"
      counts = Array.new(2) { growth { compile(source, options: ["-I", folder])[:k] }[:compiles] }

      assert_equal [2, 0], counts
    end
  end

  private

  def language = :cuda
end
