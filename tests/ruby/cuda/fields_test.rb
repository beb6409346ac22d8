# frozen_string_literal: true

require_relative "../support/cuda_test"

class CudaFieldsTest < CudaTest
  test "a struct starts as zeros, and its fields follow the conventions of parameters" do
    copy = Driver::CUDA_MEMCPY2D.new(srcMemoryType: :CU_MEMORYTYPE_HOST, Height: 3)

    assert_equal [:CU_MEMORYTYPE_HOST, 3, 0], copy.to_h.values_at(:srcMemoryType, :Height, :srcPitch)
    assert_error(RangeError, "CUDA_MEMCPY2D: Height: -1 is not in") { copy[:Height] = -1 }
    assert_error(ArgumentError, /no field :height; it has srcXInBytes/) { copy[:height] = 1 }
    assert_same Driver::CUDA_MEMCPY2D, Driver::CUDA_MEMCPY2D_v2
  end

  test "a copy of a struct or a union has memory of its own" do
    original = Driver::CUDA_MEMCPY2D.new(Height: 3, srcHost: "text")
    copies = [original.dup, original.clone]
    original[:Height] = 4

    assert_equal([[3, "text"]] * 2, copies.map { [_1[:Height], _1[:srcHost].read_string] })
    assert_equal 7, Driver::CUlaunchAttribute.new(value: { priority: 7 })[:value].dup[:priority]
    assert_equal 0, Driver::CUtensorMap.new.dup.to_ptr.address % Driver::CUtensorMap.alignment
  end

  test "flags may be named" do
    array = Driver::CUDA_ARRAY3D_DESCRIPTOR.new(Flags: %i[CUDA_ARRAY3D_LAYERED CUDA_ARRAY3D_CUBEMAP])

    assert_equal 5, array[:Flags]
    assert_error(ArgumentError, /no constant LAYERED/) { array[:Flags] = :LAYERED }
  end

  test "an inner struct shares its memory, and the members of a union overlap" do
    attribute = Driver::CUlaunchAttribute.new(value: { clusterDim: { x: 2, y: 3 } })
    attribute[:value][:clusterDim][:x] = 7

    assert_equal [7, 3, 0], attribute[:value][:clusterDim].values
    assert_equal 7, attribute[:value][:priority]
    assert_kind_of FFI::Union, attribute[:value]
  end

  test "a list reads as a frozen Array, as text or as bytes" do
    properties = Runtime.cudaDeviceProp.new(name: "Curium", maxGridSize: [4, 5], luid: "a\0b")

    assert_equal ["Curium", [4, 5, 0], "a\0b\0\0\0\0\0"], properties.to_h.values_at(:name, :maxGridSize, :luid)
    assert_raises(FrozenError) { properties[:maxGridSize][0] = 1 }
    assert_error(ArgumentError, "4 elements do not fit in int32[3]") { properties[:maxGridSize] = [1, 2, 3, 4] }
  end

  test "a bit field leaves its neighbour alone" do
    cache = CUPTI::CUpti_ActivityKernel10.new[:cacheConfig]
    cache[:config] = { requested: 3, executed: 9 }
    cache[:config][:requested] = 1

    assert_equal [0x91, [1, 9]], [cache[:both], cache[:config].values]
    assert_error(RangeError, "16 does not fit in 4 bits") { cache[:config][:executed] = 16 }
  end

  test "a struct lies at a multiple of its alignment" do
    assert_equal [0], Array.new(20) { Driver::CUtensorMap.new.to_ptr.address % Driver::CUtensorMap.alignment }.uniq
  end

  test "a dim3 is a number or an Array, and is 1 where nothing is said" do
    config = Runtime.cudaLaunchConfig_t.new(gridDim: 5, blockDim: [8, 4])

    assert_equal [[5, 1, 1], [8, 4, 1]], [config[:gridDim].values, config[:blockDim].values]
  end

  on_cpu "a struct keeps the arrays that it points to" do
    array = Int32[1, 2]
    node = Driver::CUgraphNodeParams.new
    node[:memcpy][:copyParams][:srcHost] = array

    assert_equal [array.object_id], node.dup.arrays.map(&:object_id)
    assert_equal [1, 2], node[:memcpy][:copyParams][:srcHost].read_array_of_int32(2)
    node[:memcpy][:copyParams][:srcHost] = nil

    assert_empty node.arrays
  end

  test "a String in a field gets what was written to its copy, after each call" do
    buffer = +"...."
    node = Runtime.cudaMemcpy3DParms.new(dstPtr: { ptr: buffer })
    %w[abcd ....].each do |bytes|
      node[:dstPtr][:ptr].put_bytes(0, bytes)
      borrowed = Curium.const_get(:RawCalls)::Borrowed.new(nil)
      borrowed.struct(node)
      borrowed.write_back

      assert_equal bytes, buffer
    end
  end

  test "a struct is returned by value" do
    format = require_library { Runtime.cudaCreateChannelDesc(8, 16, 0, 32, :cudaChannelFormatKindFloat) }

    assert_equal({ x: 8, y: 16, z: 0, w: 32, f: :cudaChannelFormatKindFloat }, format.to_h)
    assert_match(/\A#<cudaChannelFormatDesc .*8/, format.inspect)
  end
end
