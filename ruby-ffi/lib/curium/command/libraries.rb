# frozen_string_literal: true

require_relative "library"

module Curium
  module Command
    # Looks for each library that Curium may open, where Curium would.
    module Libraries
      DRIVER = "libcuda.so.1"
      TOOLKIT = "install a newer CUDA toolkit, or set CUDA_HOME to one"
      APT = "on Debian and Ubuntu, install"

      # Each one's soname, the method that gives its version, what needs it, and the remedy.
      # The toolkit completes a soname that has no number.
      ALL = {
        "driver" => [DRIVER, :driver_version, "a GPU", "install NVIDIA's driver, version 535 or later"],
        "NVRTC" => ["libnvrtc.so", :nvrtc_version, "a GPU", TOOLKIT],
        "cuBLAS" => ["libcublas.so", :properties, "dot on a GPU", TOOLKIT],
        "cuSOLVER" => ["libcusolver.so", :properties, "Linalg on a GPU", TOOLKIT],
        "cuFFT" => ["libcufft.so", :properties, "FFT on a GPU", TOOLKIT],
        "cuRAND" => ["libcurand.so", :properties, "engines other than Philox", TOOLKIT],
        "cuDNN" => ["libcudnn.so.9", :cudnn_version, "faster convolution and attention", "install cuDNN 9"],
        "cuSPARSE" => ["libcusparse.so", :properties, "Sparse and Linalg on a GPU", TOOLKIT],
        "CUPTI" => ["libcupti.so", :packed_version, "a profile of other code's kernels", TOOLKIT],
        "NCCL" => ["libnccl.so.2", :packed_version, "Distributed on GPUs", "install NVIDIA's package libnccl2"],
        "MPI" => ["libmpi.so.40", :mpi_version, "Distributed", "#{APT} openmpi-bin or mpich"],
        "OpenBLAS" => ["libopenblas.so.0", :openblas_version, "CPU dot and Linalg", "#{APT} libopenblas0-pthread"],
        "FFTW" => ["libfftw3.so.3", :fftw_version, "FFT on the CPU", "#{APT} libfftw3-double3"],
        "FFTW single" => ["libfftw3f.so.3", :fftw_version, "FFT on the CPU", "#{APT} libfftw3-single3"],
        "libzip" => ["libzip.so.5", :libzip_version, ".npz files", "#{APT} libzip4 or libzip5"],
        "OpenCL" => ["libOpenCL.so.1", :opencl_platforms, "OpenCL programs", "#{APT} ocl-icd-libopencl1"]
      }.freeze

      # What serves as well.
      ALTERNATIVES = { "libzip" => %w[libzip.so.4 libzip.so.5], "MPI" => %w[libmpi.so.40 libmpich.so.12 libmpi.so.12] }
                     .freeze

      APART = %w[cuDNN NCCL].freeze
      MPI_TEXT_BYTES = 8192
      PLATFORM_NAME = 0x0902
      MOST_PLATFORMS = 16

      class << self
        # @return [Hash{String => String}] each one's version and path, or why it is not there and the remedy
        def states = ALL.to_h { |name, entry| [name, state_of(name, *entry)] }

        private

        def state_of(name, soname, version, purpose, remedy)
          library = Library.new(path_of(name, soname, remedy))
          "#{__send__(version, library, name) || 'found'}  #{library.path}"
        rescue DeviceError => e # its remedy suits the toolkit that was found
          problem, _, own_remedy = e.message.rpartition("; ")
          "#{fault_of(soname, problem)}, needed for #{purpose}; #{own_remedy}"
        rescue LoadError => e
          "#{fault_of(soname, e.message)}, needed for #{purpose}; #{remedy}"
        end

        def fault_of(soname, problem)
          absent = problem[/#{Regexp.escape(soname)}[.\d]*(?= was not found|: cannot open shared object file)/]
          absent ? "missing (#{absent})" : "unusable (#{problem[/.*/]})"
        end

        # NCCL and cuDNN may be installed apart from the toolkit.
        def path_of(name, soname, remedy)
          chosen = ENV.fetch("CURIUM_MPI_LIBRARY", "")
          return chosen if name == "MPI" && !chosen.empty?
          return ALTERNATIVES[name].find { opens?(_1) } || soname if ALTERNATIVES.key?(name)
          return soname unless remedy == TOOLKIT || APART.include?(name)

          Values.take_string(Call.open { |call| call.pointer(:curium_toolkit_library, soname) })
        rescue DeviceError
          APART.include?(name) ? soname : raise
        end

        def opens?(soname)
          Library.new(soname)
          true
        rescue LoadError
          false
        end

        def driver_version(library, _name)
          library.result(:int) { ["cuDriverGetVersion", _1] }&.then { "for CUDA #{_1 / 1000}.#{_1 % 1000 / 10}" }
        end

        def nvrtc_version(library, _name)
          minor = FFI::MemoryPointer.new(:int)
          library.result(:int) { ["nvrtcVersion", _1, minor] }&.then { "#{_1}.#{minor.read_int}" }
        end

        # The major, minor and patch numbers.
        def properties(library, name)
          Array.new(3) { |part| library.result(:int) { ["#{name.downcase}GetProperty", part, _1] } }.join(".")
        end

        # CUDA 12's CUPTI gives only the number of its interface.
        def packed_version(library, name)
          library.result(:int) { ["#{name.downcase}GetVersion", _1] }&.then { _1 < 10_000 ? "API #{_1}" : dotted(_1) }
        end

        def cudnn_version(library, _name) = dotted(library.call("cudnnGetVersion", returns: :size_t))
        def dotted(number) = [number / 10_000, number / 100 % 100, number % 100].join(".")

        # It may be asked before MPI is started.
        def mpi_version(library, _name)
          text = FFI::MemoryPointer.new(MPI_TEXT_BYTES)
          library.result(:int) { ["MPI_Get_library_version", text, _1] } && text.read_string[/[^,\n]*/].split.join(" ")
        end

        def openblas_version(library, _name) = library.call("openblas_get_config", returns: :string)[/[\d.]+/]

        def fftw_version(library, name)
          library.symbol(name == "FFTW" ? "fftw_version" : "fftwf_version").get_string(0)[/\d[\d.]+/]
        end

        def libzip_version(library, _name) = library.call("zip_libzip_version", returns: :string)

        def opencl_platforms(library, _name)
          ids = FFI::MemoryPointer.new(:pointer, MOST_PLATFORMS)
          library.result(:int) { ["clGetPlatformIDs", MOST_PLATFORMS, ids, _1] }
          names = ids.read_array_of_pointer(MOST_PLATFORMS).reject(&:null?).map do |id|
            library.result(:string) { ["clGetPlatformInfo", id, PLATFORM_NAME, _1.size, _1, nil] }
          end
          names.empty? ? "no platform; install the GPU's OpenCL driver, or PoCL (pocl-opencl-icd)" : names.join(", ")
        end
      end
    end
  end
end
