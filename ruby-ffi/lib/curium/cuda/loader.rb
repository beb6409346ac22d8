# frozen_string_literal: true

module Curium
  module RawCalls
    # Opens NVIDIA's libraries.
    module Loader
      # What is installed apart from the toolkit, and so may be wherever the system loader looks.
      CURES = {
        "libcuda.so.1" => "install the NVIDIA driver, version 580 or later",
        "libnccl.so.2" => "install NCCL for CUDA 13"
      }.freeze
      DRIVER = CURES.keys.first
      FLAGS = FFI::DynamicLibrary::RTLD_NOW | FFI::DynamicLibrary::RTLD_LOCAL

      @opened = {}

      class << self
        # @return [FFI::Pointer] the function's address
        # @raise [DeviceError] if the library or the function is missing
        def find(soname, symbol)
          (@opened[soname] ||= load_library(soname)).find_function(symbol) or
            raise DeviceError, "the installed #{soname} has no function #{symbol}"
        end

        private

        def load_library(soname)
          FFI::DynamicLibrary.open(soname == DRIVER ? soname : in_toolkit(soname), FLAGS)
        rescue LoadError => e
          raise DeviceError, "#{soname} was not found; #{CURES.fetch(soname, e.message)}"
        end

        def in_toolkit(soname)
          Values.take_string(Call.open { |call| call.pointer(:curium_toolkit_library, soname) })
        rescue DeviceError
          CURES.key?(soname) ? soname : raise
        end
      end
    end
  end
end
