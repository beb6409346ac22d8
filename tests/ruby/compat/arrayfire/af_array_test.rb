# frozen_string_literal: true

require_relative "../../support/array_fire_test_case"

class AfArrayTest < ArrayFireTestCase
  on_each_device "the layer loads only when asked for, and then a first program runs", signatures: false do
    output = output_of(<<~RUBY)
      p defined?(ArrayFire)
      require "curium/compat/arrayfire"
      p ArrayFire::Device.info
      a = ArrayFire::Af_Array.new 2, [2, 2], [1, 2, 3, 4]
      p (a + a).elements, ArrayFire::BLAS.matmul(a, a).elements
    RUBY

    assert_match(/\Anil\nArrayFire v3.5.0 \(#{Curium.device.cpu? ? 'CPU' : 'CUDA'}, Curium /, output)
    assert_match(Curium.device.cpu? ? /^\[\d+\] CPU$/ : /^\[\d+\] NVIDIA .*, \d+ MB$/, output)
    assert output.end_with?("nil\n[2.0, 4.0, 6.0, 8.0]\n[7.0, 10.0, 15.0, 22.0]\n"), output
  end

  on_each_device "elements go column by column, and trailing dimensions of 1 do not count" do
    assert_array DFloat, [[1, 3, 5], [2, 4, 6]], wide.to_narray
    assert_equal wide, Af_Array.from_narray(Int32[[1, 3, 5], [2, 4, 6]])
    assert_equal [2, [2, 3], 6], [wide.ndims, wide.dims, wide.get_elements]
    assert_equal "[1.0, 2.0]", af([2], [1, 2], :u8).to_cpu.to_s
    assert_equal [[2], [1, 2]], [[2, 1, 1], [1, 2]].map { af(_1, [1, 2]).dims }
    assert_equal [1], Af_Array.new(1, [1, 9], [1]).dims
    assert_equal "[2 3 1 1]\n     1.000      3.000      5.000\n     2.000      4.000      6.000\n", wide.to_s
    assert_equal "#<ArrayFire::Af_Array f64 [2, 3] on #{Curium.device}>", wide.inspect
  end

  on_each_device "an array knows its shape and type" do
    { af([1], [1i], :c32) => %i[scalar complex single floating], af([2], [1, 0], :b8) => %i[column vector real bool],
      af([1, 2], [1, 2], :s32) => %i[row vector real integer],
      Af_Array.new => %i[empty real double floating realfloating] }.each do |array, facts|
      found = Af_Array.instance_methods(false).grep(/\Ais_\w+\z/).select { array.public_send(_1) }

      assert_equal facts.map { :"is_#{_1}" }.sort, found.sort
    end
    assert_equal [1i], af([1], [1i], :c32).elements
    assert_equal [[], "[0 1 1 1]\n"], [Af_Array.new.elements, Af_Array.new.to_s]
  end

  on_each_device "operators and functions go element by element" do
    a = af([3], [1, 4, 9])
    b = af([3], [2, 4, 3])
    { "+": [3, 8, 12], "-": [-1, 0, 6], "*": [2, 16, 27], "/": [0.5, 1, 3], "<": [1, 0, 0], "<=": [1, 1, 0],
      ">": [0, 0, 1], ">=": [0, 1, 1], "=~": [0, 1, 0], "!~": [1, 0, 1] }.each do |operator, expected|
      assert_af [3], expected, a.public_send(operator, b)
    end
    assert_af [3], [1, 2, 3], a.sqrt
    assert_af [3], [1, 4, 9].map { Math.sin(_1) }, a.sin
    assert_equal [[0, 2, 4], [1, 2, 5]], [(a / 2).floor, (a / 2).ceil].map(&:elements)
    assert_af [3], [1, 2, 1], (a <= b) + (a >= b)
    assert_af [2, 3], [2, 3, 7, 8, 14, 15], wide + BLAS.transpose(a)
  end

  on_each_device "equality looks at dimensions, and approx_equal at elements alone" do
    flat = Data.flat(wide)

    assert_equal [true, false, false, false], [wide, flat, wide + 1e-9, 1].map { wide == _1 }
    assert([flat, wide + 9e-4].all? { wide.approx_equal(_1) })
    assert([wide + 2e-3, wide * NAN, af([1], [1])].none? { wide.approx_equal(_1) })
  end

  on_each_device "copies are independent" do
    a = wide
    copy = a.copy_array
    a.to_narray.fill(0)

    assert a.eval
    Data.replace_scalar(a, a > 2, 0)

    assert_af [2, 3], [0, 0, 3, 4, 5, 6], a
    a.release_array

    assert_equal [true, wide], [a.is_empty, copy]
  end

  on_cpu "bad arguments are named" do
    assert_error(ArgumentError, /dims \[2, 2\] need 4 elements, not 3/) { af([2, 2], [1, 2, 3]) }
    assert_error(ArgumentError, /from 1 to 4 dimensions/) { af([1] * 5, [1]) }
    assert_error(ArgumentError, /not 2 and \[2\]/) { Af_Array.new(2, [2], [1, 2]) }
    assert_error(ArgumentError, /not 1 and \[-1\]/) { af([-1], []) }
    assert_error(ArgumentError, /the type :f16 is none of/) { af([1], [1], :f16) }
    assert_error(TypeError, /expected an Af_Array, not \[1\]/) { BLAS.transpose([1]) }
    assert_error(ArgumentError, /a dimension is from 0 to 3, not 4/) { Algorithm.sum(wide, 4) }
    assert_error(ArgumentError, /there is no device -1/) { Device.set_device(-1) }
  end

  on_each_device "the CPU is the last device, and set_device holds for its fiber" do
    last = Device.get_device_count - 1
    on_last = Fiber.new { Device.set_device(last) && [Device.get_device, wide.to_narray.device.to_s] }.resume

    assert_equal [[last, "cpu"], Curium.device], [on_last, wide.to_narray.device]
    assert_equal [true] * 3, [Device.init, Device.sync(Device.get_device), Device.get_dbl_support(last)]
    assert_match(/\A(CPU|CUDA) .*\d \d+\.\d\z/, Device.device_info.drop(1).join(" "))
  end
end
