# frozen_string_literal: true

require "curium"
require "etc"
require_relative "isolated"

# What the figures were measured on.
module Machine
  # The running interpreter, wherever it was installed.
  RUBY = File.readlink("/proc/self/exe")

  def self.describe
    processor = File.read("/proc/cpuinfo")[/^model name\s*: (.*)/, 1] || RUBY_PLATFORM
    { **Isolated.call { { gpu: } }, cpu: "#{Etc.nprocessors} threads of #{processor}", ruby: "Ruby #{RUBY_VERSION}" }
  end

  def self.gpu
    return if Curium.device.cpu?

    major, rest = Curium::CUDA::Driver.cuDriverGetVersion.divmod(1000)
    "#{Curium::CUDA::Driver.cuDeviceGetName(100, Curium.device.index)}, CUDA #{major}.#{rest / 10}"
  end
  private_class_method :gpu

  # The engine has a thread for each processor that the process may use when it starts. Peers inherit the limit.
  def self.use_one_processor
    first = File.read("/proc/self/status")[/^Cpus_allowed_list:\s*(\d+)/, 1]
    system("taskset", "-cp", first, Process.pid.to_s, out: File::NULL, exception: true)
  end
end
