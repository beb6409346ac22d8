# frozen_string_literal: true

require_relative "../support/program_test_case"

class ProgramOpenClTest < ProgramTestCase
  SOURCE = <<~C
    __kernel void table(__global int* out, __constant int* scale) {
      out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = *scale * get_global_id(1) + get_global_id(0);
    }
    __kernel void reverse(__global int* data, __local int* tile) {
      tile[get_local_id(0)] = data[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
    }
    __kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(__global int* out) {
      out[get_global_id(0)] = get_local_id(0);
    }
    __kernel void paint(__write_only image2d_t image) {}
  C

  on_each_device "with no block, the grid is the exact range" do
    program.table(out = Int32.new(2, 3), Int32[10].freeze, grid: [3, 2])

    assert_array Int32, [[0, 1, 2], [10, 11, 12]], out
  end

  on_each_device "a local pointer takes its number of bytes" do
    program.reverse(data = Int32.new(6).seq, 12, block: 3)

    assert_array Int32, [2, 1, 0, 5, 4, 3], data
    assert_error(TypeError, /__local int\* takes its number of bytes/) { program.reverse(data, data) }
    assert_error(RangeError, /positive number/) { program.reverse(data, 0) }
    assert_error(RangeError, /asks for \d{13} bytes of local memory, but \d+ are left/) { program.reverse(data, 2**40) }
    assert_error(ArgumentError, /OpenCL has no shared_memory/) { program.reverse(data, 12, shared_memory: 12) }
  end

  on_each_device "a required block is the default, and the only one" do
    program.fixed(out = Int32.new(8))

    assert_array Int32, [0, 1, 2, 3] * 2, out
    assert_error(ArgumentError, /requires a block of \[4,1,1\], not \[2\]/) { program.fixed(out, block: 2) }
  end

  on_each_device "an image is refused by name" do
    assert_error(TypeError, /paint takes an image2d_t/) { program[:paint] }
  end

  on_gpu "one call takes arrays from several devices, and runs on a GPU" do
    program.table(out = Int32.new(2, 1), Int32[10].to("cpu"), grid: [1, 2])

    assert_equal [Curium.device, [[0], [10]]], [out.device, out.to_a]
    assert_match(/NVIDIA/, program.target)
  end

  on_cpu "a forked child gets an error, and the parent goes on", signatures: false do
    assert_match(/\AOpenCL cannot be used after fork.*\n\[1\]\ninterrupted\n\z/, output_of(<<~RUBY))
      trap("INT", "DEFAULT") # a background job starts with it ignored
      program = Program.new("__kernel void k(__global int* out) { *out += 1; }", language: :opencl)
      kernel = program[:k]
      Process.wait(fork { begin; kernel.call(Int32[0]); rescue DeviceError => e; puts e.message; end })
      p Int32[0].tap { kernel.call(_1) }.to_a
      begin; Process.kill(:INT, Process.pid); sleep 10; rescue Interrupt; puts "interrupted"; end
    RUBY
  end

  on_cpu "with no OpenCL driver, the error gives the cure", signatures: false do
    assert_match(/OpenCL has no device; install/, output_of(<<~RUBY, NO_OPENCL))
      begin; Program.new("", language: :opencl); rescue DeviceError => e; puts e.message; end
    RUBY
  end

  private

  def language = :opencl
end
