# frozen_string_literal: true

require_relative "../test_helper"

class DeviceTest < CuriumTest
  test "the devices are the CPU and then each GPU" do
    assert_equal ["cpu", *GPUS.each_index.map { "cuda:#{_1}" }], Curium.devices.map(&:to_s)
  end

  on_each_device "an array is made on the current device, and its results stay there" do
    device = Curium.device
    array = DFloat[1, 2]
    results = Curium.with_device(:cpu) do
      [array + [3, 4], 2 * array, NMath.hypot([1, 2], array), array.dup.seq, DFloat.maximum(1, array)]
    end

    assert_equal [device], [array, *results].map(&:device).uniq
  end

  on_each_device "with_device returns the block's value, and restores the device in any case" do
    device = Curium.device

    assert_equal "cpu", Curium.with_device("cpu") { Curium.device.to_s }
    assert_raises(KeyError) { Curium.with_device("cpu") { raise KeyError } }
    assert_raises(DeviceError) { Curium.with_device("cuda:99") { flunk } }
    assert_same device, Curium.device
  end

  on_gpu "each thread and fiber has its own current device" do
    gpu = Curium.device
    fiber = Fiber.new { Curium.with_device("cpu") { loop { Fiber.yield(DFloat[1].device) } } }

    assert_equal [true, gpu, true], [fiber.resume.cpu?, Curium.device, fiber.resume.cpu?]
    threads = Curium.devices.map do |device|
      Thread.new { Curium.with_device(device) { Array.new(50) { Thread.pass || DFloat[1].device }.uniq } }
    end

    assert_equal Curium.devices, threads.flat_map(&:value)
  end

  on_each_device "to gives the array itself on its own device" do
    array = Int32[1]

    assert_same array, array.to(Curium.device.to_s)
  end

  on_gpu "to copies any view or pending result between devices" do
    gpu = Curium.device
    array = Int32[[1, 2], [3, 4]]
    on_host = (array + 1).transpose.to("cpu")
    back = on_host[:reverse, true].to(gpu)
    on_host.fill(0)

    assert_equal ["cpu", gpu], [on_host.device.to_s, back.device]
    assert_array Int32, [[3, 5], [2, 4]], back
    assert_equal [0, 2], Int32.zeros(0, 2).to("cpu").shape
  end

  on_gpu "arrays on two devices in one operation are refused, naming to" do
    here = DFloat[1, 2]
    there = here.to("cpu")
    [-> { here + there }, -> { there.inplace + here }, -> { here.store(there) }, -> { there[0..] = here },
     -> { Curium.where(there > 1, here, 0) }].each { assert_error(DeviceError, /on (cpu|cuda).*to\(/, &_1) }

    assert_equal [[1, 2], [1, 2]], [here.to_a, there.to_a]
  end

  test "a device that is not there is named in the error" do
    ["cuda:#{GPUS.size}", "cuda:-1", "cuda:x", "gpu", "CPU"].each do |name|
      assert_error(DeviceError, name) { Curium.with_device(name) { flunk } }
      assert_error(DeviceError, name) { DFloat[1].to(name) }
    end
  end

  on_each_device "CURIUM_DEVICE names the default device", signatures: false do
    assert_equal Curium.device.to_s, output_of("print DFloat[1].device")
  end

  test "the default device is the first GPU, or else the CPU", signatures: false do
    program = "$VERBOSE = nil; print Curium.device" # a GPU that cannot be used would give a warning

    assert_equal (GPUS.first || "cpu").to_s, output_of(program, "CURIUM_DEVICE" => nil)
    assert_equal "cpu", output_of(program, "CURIUM_DEVICE" => nil, "CUDA_VISIBLE_DEVICES" => "")
  end

  test "a wrong CURIUM_DEVICE is an error at first use, not a silent fallback", signatures: false do
    assert_match(/CURIUM_DEVICE.*cuda:99/, output_of(<<~RUBY, "CURIUM_DEVICE" => "cuda:99"))
      begin
        DFloat[1]
      rescue DeviceError => e
        print e.message
      end
    RUBY
  end
end
