# frozen_string_literal: true

require_relative "../support/mock_machine_test_case"

class ArchitecturesTest < MockMachineTestCase
  FAT_MAGIC = [0xBA55ED50].pack("L<")
  PTX = 1

  # One kernel or more from each of the templates.
  KERNELS = <<~RUBY
    a = SFloat.cast(Array.new(64) { [1.0] * 64 })
    whole = Int32.cast(a).evaluate
    Curium.evaluate(NMath.exp(a.transpose) + SFloat.new(64, 64).rand, HFloat.cast(a) * BFloat.cast(a), DComplex.cast(a)**a,
                    a.sum(axis: 0), a / a.sum(axis: 1, keepdims: true), a.cumsum(axis: 1), SFloat.ones(1 << 20).cumsum,
                    a.sort, a[0, true].searchsorted(a), whole.dot(whole), whole.flatten.bincount,
                    HFloat.zeros(2).scatter_add(Int32[0, 0], 1),
                    ElementwiseKernel.new("T x", "T y", "y = x * x").call(a))
    a.gt(0).where
    p Curium.stats[:compiles]
  RUBY

  { oldest: :min, newest: :max }.each do |age, pick|
    test "generated kernels compile for the #{age} architecture" do
      install_gpu
      architecture = supported.public_send(pick)

      assert_operator Integer(on_machine(KERNELS, CURIUM_DEVICE: "cuda", MOCK_ARCHITECTURE: architecture)), :>=, 14
    end
  end

  # Machine code serves its own major version from its minor one on, and PTX every later architecture.
  test "the code that is compiled ahead of time serves every architecture from sm_75 on" do
    real_toolkit
    served = supported.select do |card|
      embedded_code.any? { |kind, target| target <= card && (kind == PTX || target / 10 == card / 10) }
    end

    assert_equal [75, supported], [supported.min, served]
  end

  test "the data-centre cards need no PTX, which an older driver refuses" do
    real_toolkit

    assert_empty [80, 90, 100] - embedded_code.filter_map { |kind, target| target unless kind == PTX }
  end

  private

  def supported = CUDA::NVRTC.nvrtcGetSupportedArchs

  # The kind and the architecture of each entry of the fat binary that nvcc put in the library.
  def embedded_code
    @embedded_code ||= Dir.mktmpdir do |folder|
      run!("objcopy", "-Obinary", "--only-section=.nv_fatbin", LIBRARY, "#{folder}/fat")
      fat = File.binread("#{folder}/fat")
      entries = []
      while (start = fat.index(FAT_MAGIC, start ? start + 4 : 0))
        entries.concat(entries_of(fat.byteslice(start + 16, fat.unpack1("Q<", offset: start + 8))))
      end
      entries
    end
  end

  def entries_of(bytes)
    return [] if bytes.empty?

    kind, header_size, size, architecture = bytes.unpack("S<x2L<Q<x12L<")
    [[kind, architecture], *entries_of(bytes.byteslice((header_size + size)..))]
  end
end
