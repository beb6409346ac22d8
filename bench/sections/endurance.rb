# frozen_string_literal: true

require_relative "../../tests/ruby/support/mixed_work"

PART = Settings.scaled(250_000, 100)

def resident_bytes = Integer(File.read("/proc/self/status")[/^VmRSS:\s*(\d+)/, 1]) * 1024

# All that any process holds, the driver and its libraries included.
def gpu_bytes = Curium::CUDA::Driver.cuMemGetInfo.then { |free, total| total - free }

def megabytes(work)
  arrays, heap = work.memory.values
  gpu = gpu_bytes unless Curium.device.cpu?
  { "Arrays" => arrays, "C heap" => heap, "GPU" => gpu, "Resident" => resident_bytes }
    .compact.transform_values { _1 / 1e6 }
end

work = MixedWork.new(steps: Settings.scaled(2000, 100))
table = Report.table("Megabytes in use", "Operations", "Seconds", *megabytes(work).keys)
first, *, last = (1..4).map do |part|
  seconds = Clock.seconds { work.round while work.operations < part * PART }
  megabytes(work).tap { table.add(work.operations, seconds, *_1.values) }
end
growth = last.to_h { |name, size| [name, size / first[name]] }
Report.bar("the memory at the end over that after a quarter", growth, "×", at_most: 1.05)
