# frozen_string_literal: true

require_relative "../support/program_test_case"

# Files that nvcc compiled.
class ProgramBinariesTest < ProgramTestCase
  SOURCE = <<~CUDA
    extern "C" __global__ void plain(float* out, float a, int n, double b) { *out = a * n + b; }
    __global__ void typed(const float* in, float* out, float a) { *out = *in * a; }
  CUDA
  NVCC = File.join(ENV.fetch("CUDA_HOME", "/usr/local/cuda"), "bin/nvcc")

  %w[ptx cubin].each do |kind|
    on_gpu "a #{kind} file is checked by sizes, and by the types in C++ symbols" do
      with_compiled(kind) do |path|
        program = Program.load(path)
        program.plain(out = SFloat.new(1), 1.5, -2, 0.25)
        program.typed(out.dup.freeze, out, 2)

        assert_equal [%w[plain typed], [-5.5]], [program.kernel_names, out.to_a]
        assert_error(ArgumentError, /given 1, expected 4/) { program.plain(out) }
        assert_error(RangeError, /4 bytes takes 0 to 4294967295/) { program.plain(out, 1.5, 2**32, 0.25) }
        assert_error(TypeError, /argument 3 is SFloat\[2\]/) { program.plain(out, 1.5, SFloat[1, 2], 0.25) }
        assert_error(TypeError, /takes an array of SFloat/) { program.typed(DFloat[1], out, 2) }

        File.truncate(path, File.size(path) - 20)

        assert_match(/cannot load #{path}/, assert_raises(FileError, CompileError) { Program.load(path) }.message)
      end
    end
  end

  on_gpu "a cubin for another GPU, and a file of another kind, say what they are" do
    with_compiled("cubin", "sm_75") do |old|
      with_compiled("cubin", "sm_120") do |new|
        assert_error(CompileError, /another kind of GPU/) { [old, new].each { Program.load(_1) } }
      end
      File.write(old, "text")

      assert_error(FileError, /no cubin, and no PTX/) { Program.load(old) }
    end
  end

  private

  def with_compiled(kind, architecture = "native")
    with_files("kernels.cu" => SOURCE) do |folder|
      system(NVCC, "-#{kind}", "-arch=#{architecture}", "kernels.cu", chdir: folder, exception: true)
      yield "#{folder}/kernels.#{kind}"
    end
  end
end
