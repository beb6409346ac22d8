# frozen_string_literal: true

require_relative "../test_helper"

class ProgramFaultTest < CuriumTest
  on_gpu "after a fault, each use of the GPU gives the same error, and the exit is quiet", signatures: false do
    *errors, on_cpu = output_of(<<~RUBY).lines
      program = Program.new("__global__ void wild(int* x) { *x = 1; }")
      stream = Stream.new
      arrays = Array.new(20) { SFloat.new(8, 8).seq.evaluate }
      arrays << arrays[0].dot(arrays[1]).evaluate << stream.use { arrays[2] + 1 } << arrays[3].pin
      Curium.synchronize
      program.wild(nil, grid: 1)
      [-> { arrays[0].to_a }, -> { arrays[1].sum }, -> { arrays[0].dot(arrays[1]).evaluate }, -> { Curium.synchronize },
       -> { program.wild(nil, grid: 1, block: 1) }, -> { Program.new("") }, -> { stream.synchronize }].each do |use|
        use.call
        puts "no error"
      rescue DeviceError => e
        puts e.message
      end
      arrays.first.free
      arrays.slice!(10..)
      GC.start
      p Curium.with_device("cpu") { Int32[1, 2].sum }
    RUBY

    assert_equal [7, 1, "3\n"], [errors.size, errors.uniq.size, on_cpu], errors.join
    assert_match(/context is lost.*a kernel faulted.*CUDA_ERROR_ILLEGAL_ADDRESS/, errors.first)
  end
end
