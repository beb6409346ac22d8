# frozen_string_literal: true

module Curium
  class Native
    # The compiler for a device, and what it must be told.
    class Toolchain
      COMMON = %w[-O2 -std=c++17 -shared].freeze

      # Left to the dynamic linker, a user's `step` would be libc's, and a constant that of an earlier build.
      CODE = %w[-fPIC -fno-gnu-unique].freeze
      LINK = %w[-Bsymbolic --no-undefined].freeze

      GPU = [*CODE.map { "-Xcompiler=#{_1}" }, *LINK.map { "-Xlinker=#{_1}" }, "--extended-lambda"].freeze

      # nvcc cannot build Thrust's host system, and g++ does not know CUDA's keywords.
      HOST = [*CODE, *LINK.map { "-Wl,#{_1}" }, "-xc++", "-D__host__=", "-D__device__=",
              "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"].freeze

      # @return [Array<String>] the program and its arguments
      attr_reader :command

      def initialize(device)
        @cpu = device.cpu?
        @command = @cpu ? host_command : gpu_command(device)
      end

      # What changes when the compiler does.
      def identity = [command, File.realpath(command.first), File.mtime(command.first).to_f]

      # Whether a file comes with the compiler, and so changes only with it.
      def own?(path) = toolkits.any? { path.start_with?("#{_1}/") }

      def advice
        "On the CPU only a file that uses Thrust alone can be built, with the CUDA toolkit's Thrust headers." if @cpu
      end

      private

      def host_command
        folders = toolkits.product(%w[include/cccl include]).map { File.join(*_1) } # CUDA 13's, and 12's
        headers = folders.find { File.directory?(File.join(_1, "thrust")) }
        [find("g++", search_path, "install it (on Debian and Ubuntu, g++)"), *COMMON, *HOST,
         *(["-isystem", headers] if headers)]
      end

      def gpu_command(device)
        folders = [*("#{cuda_home}/bin" if cuda_home), *search_path, "/usr/local/cuda/bin"]
        nvcc = find("nvcc", folders, "install the CUDA toolkit, or set CUDA_HOME to it")
        [nvcc, *COMMON, *GPU, "-arch=sm_#{architecture(device)}"]
      end

      def architecture(device)
        gpu = CUDA::Driver.cuDeviceGet(device.index)
        parts = %i[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR]
        parts.map { CUDA::Driver.cuDeviceGetAttribute(_1, gpu) }.join
      end

      def cuda_home = ENV.fetch("CUDA_HOME", "").then { _1 unless _1.empty? }
      def toolkits = [*cuda_home, "/usr/local/cuda"].select { File.directory?(_1) }.map { File.realpath(_1) }
      def search_path = ENV.fetch("PATH", "").split(File::PATH_SEPARATOR)

      def find(program, folders, remedy)
        folders.map { File.expand_path(program, _1) }.find { File.file?(_1) && File.executable?(_1) } or
          raise CompileError, "Curium::Native needs a compiler, and #{program} was not found; #{remedy}"
      end
    end
  end
end
