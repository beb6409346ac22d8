# frozen_string_literal: true

# Devices, and the choice among them.
module Curium
  # Where an array lives: the CPU or one GPU. There is one object for each.
  class Device
    private_class_method :new

    # @return [Integer] the GPU's ordinal, or -1 for the CPU
    attr_reader :index

    def initialize(index)
      @index = index
      freeze
    end

    # Whether it is the CPU.
    def cpu? = index == ABI::CPU

    # @return [String] "cpu" or "cuda:N"
    def to_s = cpu? ? "cpu" : "cuda:#{index}"

    def inspect = "#<#{self.class} #{self}>"
  end

  # Finds the one object for each device.
  module Devices
    KNOWN = Hash.new { |known, index| known[index] = Device.__send__(:new, index) }

    def self.at(index) = KNOWN[index]

    def self.find(name)
      name.is_a?(Device) ? name : at(Call.open { |call| call.int32(:curium_device_parse, name.to_s) })
    end
  end
  private_constant :Devices

  class << self
    # The device that new arrays are made on: that of the innermost {with_device}, else the one that
    # +CURIUM_DEVICE+ names, else the first usable GPU, else the CPU.
    # @return [Device]
    def device = Thread.current[:curium_device] || default_device

    # @return [Array<Device>] the CPU, then every usable GPU
    def devices
      gpus = Call.open { |call| Array.new(call.int32(:curium_gpu_count)) { call.int32(:curium_gpu_at, _1) } }
      [ABI::CPU, *gpus].map { Devices.at(_1) }
    end

    # Makes a device the current one for this fiber, during the block.
    # @param name [Device, String, Symbol] "cpu", "cuda" or "cuda:N"
    # @raise [DeviceError] if there is no such device
    # @return the block's value
    def with_device(name)
      fiber = Thread.current
      Interrupts.with_fiber_variable(:curium_device, Devices.find(name)) do
        fiber[:curium_context] = nil # so that raw calls select this device's context
        yield
      ensure
        fiber[:curium_context] = nil
      end
    end

    private

    def forget_default_device = @default_device = nil

    def default_device
      @default_device ||= Call.open do |call|
        found = Devices.at(call.int32(:curium_device_default))
        warn_of_unusable_gpu(call) if found.cpu? && ENV.fetch("CURIUM_DEVICE", "").empty?
        found
      end
    end

    def warn_of_unusable_gpu(call)
      call.invoke(:curium_gpu_problem, call.output)
      problem = Values.take_string(call.output.read_pointer)
      warn "curium: using the CPU, because #{problem}" if problem
    end
  end
end
