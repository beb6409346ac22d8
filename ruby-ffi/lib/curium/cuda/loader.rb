# frozen_string_literal: true

require_relative "releases"

module Curium
  module RawCalls
    # Opens NVIDIA's libraries.
    module Loader
      # What is installed apart from the toolkit, and so may be wherever the system loader looks.
      REMEDIES = {
        "libcuda.so.1" => "install the NVIDIA driver, version 535 or later",
        "libnccl.so.2" => "install NCCL"
      }.freeze
      DRIVER = REMEDIES.keys.first
      FLAGS = FFI::DynamicLibrary::RTLD_NOW | FFI::DynamicLibrary::RTLD_LOCAL

      @opened = {}

      class << self
        # @param soname [String] CUDA 13's; with CUDA 12, its own version of that library is opened
        # @return [FFI::Pointer] the function's address
        # @raise [DeviceError] if the library or the function is missing, or the function differs from the table's
        def find(soname, symbol)
          library = @opened[soname] ||= load_library(soname)
          address = library.find_function(symbol) or
            raise DeviceError, "the installed #{File.basename(library.name)} has no function #{symbol}"
          Releases.check(symbol) { toolkit_release }
          address
        end

        private

        # A toolkit is known by its NVRTC, since the other libraries have versions of their own.
        def toolkit_release
          major, minor = CUDA::NVRTC.nvrtcVersion
          (1000 * major) + (10 * minor)
        end

        def load_library(soname)
          FFI::DynamicLibrary.open(soname == DRIVER ? soname : in_toolkit(soname), FLAGS)
        rescue LoadError => e
          raise DeviceError, "#{soname} was not found; #{REMEDIES.fetch(soname, e.message)}"
        end

        def in_toolkit(soname)
          Values.take_string(Call.open { |call| call.pointer(:curium_toolkit_library, soname.sub(/\.\d+\z/, "")) })
        rescue DeviceError
          REMEDIES.key?(soname) ? soname : raise
        end
      end
    end
  end
end
