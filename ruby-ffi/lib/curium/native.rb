# frozen_string_literal: true

require_relative "native/build"
require_relative "native/function"
require_relative "native/toolchain"

module Curium
  # A file of CUDA C++ with host code, such as Thrust or <<< >>> launches, whose functions are its methods.
  # It is the one part of Curium that needs a compiler.
  class Native
    private_class_method :new

    # Builds the file for the current device, or takes it from the cache: with nvcc for a GPU, and for the CPU with
    # g++ and Thrust's host system.
    #
    # @example
    #   vectors = Curium::Native.compile("vectors.cu", functions: { sort: [%i[pointer size_t], :void] })
    #   vectors.sort(x, x.size)
    # @param path [String, Pathname]
    # @param functions [Hash{Symbol => Array}] each function's parameter types and result type, as ffi names them.
    #   A +:pointer+ takes a contiguous array, which is exported.
    # @param defines [Hash] macros and their values
    # @param include_folders [Array<String, Pathname>] folders to search, after the file's own
    # @param options [Array<String>] further arguments for the compiler, such as "-lcublas"
    # @raise [CompileError] with the compiler's messages, or if there is no compiler
    # @raise [ArgumentError] if a function's types are not those in the file
    # @return [Native]
    def self.compile(path, functions:, defines: {}, include_folders: [], options: [])
      toolchain = Toolchain.new(Curium.device)
      library = Build.new(toolchain, path, functions.keys, defines:, include_folders:, options:).load
      new(File.path(path), Function.all_of(library, functions, Curium.device))
    end

    def initialize(path, functions)
      @path = path
      functions.each { |function| define_singleton_method(function.name) { |*values| function.call(values) } }
    end

    def inspect = "#<Curium::Native #{@path}>"

    private_constant :Build, :Cache, :Function, :Parameter, :Toolchain
  end
end
