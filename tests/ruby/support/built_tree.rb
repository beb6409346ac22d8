# frozen_string_literal: true

# The checkout, the library that is under test, and commands to run beside them.
module BuiltTree
  ROOT = File.expand_path("../../..", __dir__)
  LIBRARY = File.read("/proc/self/maps")[%r{/.*/libcurium\.so.*$}]
  BUILD = File.dirname(LIBRARY)

  def thrust? = [*ENV.fetch("CUDA_HOME", nil), "/usr/local/cuda"].any? { File.directory?("#{_1}/include/cccl/thrust") }

  # Runs a command on the current device, and returns what it printed. It must succeed.
  def run!(*command, env: {}, **options)
    env = { "CURIUM_DEVICE" => Curium.device.to_s, "CURIUM_LIBRARY" => LIBRARY }.merge(env)
    output, errors, status = Open3.capture3(env, *command, **options)

    assert_predicate status, :success?, "#{command.join(' ')}\n#{output}#{errors}"
    output
  end
end
