# frozen_string_literal: true

require "etc"
require_relative "libraries"

module Curium
  module Command
    # What +curium info+ prints.
    module Info
      CAPABILITY = [75, 76].freeze # the CUdevice_attribute of its major and of its minor number

      class << self
        def text
          ["curium #{VERSION}, on Ruby #{RUBY_VERSION} and ffi #{FFI::VERSION}",
           section("Devices", devices), section("Libraries", Libraries.states)].join("\n\n")
        end

        private

        def section(title, rows) = [title, *rows.map { |name, text| "  #{name.ljust(12)} #{text}" }].join("\n")

        def devices
          rows = Curium.devices.to_h { [_1.to_s, _1.cpu? ? cpu : gpu(_1.index)] }
          rows["no GPU"] = outcome { Devices.find("cuda") }.sub(/\Athere is no device \S+ /, "") if rows.one?
          rows.merge("default" => outcome { Devices.at(Call.open { |call| call.int32(:curium_device_default) }) })
        end

        def outcome
          yield.to_s
        rescue DeviceError => e
          e.message
        end

        def cpu = Profiling::Units.count(Etc.nprocessors, "core")

        def gpu(index)
          driver = Library.new(Libraries::DRIVER)
          device = driver.result(:int) { ["cuDeviceGet", _1, index] }
          name = driver.result(:string) { ["cuDeviceGetName", _1, _1.size, device] }
          capability = CAPABILITY.map { |part| driver.result(:int) { ["cuDeviceGetAttribute", _1, part, device] } }
          bytes = driver.result(:uint64) { ["cuDeviceTotalMem_v2", _1, device] }
          "#{name}, sm_#{capability.join}, #{Profiling::Units.bytes(bytes)}"
        end
      end
    end
  end
end
