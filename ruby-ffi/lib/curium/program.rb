# frozen_string_literal: true

require_relative "program/kernel"
require_relative "program/launcher"
require_relative "program/options"

module Curium
  # Kernels that you write, in CUDA C++ or OpenCL C, and call on Curium's arrays. Each kernel whose name is free
  # is also a method: +program.saxpy(...)+ is +program[:saxpy].call(...)+.
  class Program
    # In the order of their numbers.
    FACTS = %i[kernel_names compile_log target].freeze
    private_constant :FACTS

    # Reads a .cu, .ptx or .cubin file, or a .cl file, which is OpenCL C. It takes the keywords of {#initialize}.
    # @param path [String, Pathname]
    # @raise [FileError] if it cannot be read, or is damaged
    # @return [Program]
    def self.load(path, **keywords) = allocate.__send__(:attach, :curium_program_load, File.path(path), **keywords)

    # Compiles for the current GPU, or the first if the current device is the CPU. OpenCL takes a GPU if its
    # runtime has one, else its first device.
    # @param source [String]
    # @option keywords [Symbol] language +:cuda+ or +:opencl+
    # @option keywords [Array<String>] options for the compiler, such as "--use_fast_math"
    # @option keywords [Hash] defines macros, such as +{ TILE: 16 }+
    # @option keywords [Array<String, Pathname>] include_folders
    # @raise [CompileError] with the compiler's log
    # @raise [DeviceError] if there is nothing to run the language on
    def initialize(source, **keywords)
      raise TypeError, "a program's source is a String, not #{Shown[source]}" unless source.is_a?(String)

      attach(:curium_program_new, source, **keywords)
    end

    # A kernel by its name in the source: "saxpy", "image::blur", "scale<float>", or for one of several overloads,
    # "fill(float*, int)". A template is compiled at its first use.
    # @param name [Symbol, String]
    # @raise [ArgumentError] if there is no such kernel
    # @return [Kernel]
    def [](name) = @kernels[name] ||= Kernel.__send__(:new, launcher_for(name))

    # @return [Array<String>] the kernels in alphabetical order, without the templates that are never instantiated
    def kernel_names = fact(:kernel_names).lines(chomp: true)

    # @return [String] the compiler's warnings and reports
    def compile_log = fact(:compile_log)

    # @return [String] what runs the kernels: "cuda:N", or the name of the OpenCL device
    def target = fact(:target)

    def inspect = "#<#{self.class} on #{target}: #{kernel_names.join(', ')}>"

    private

    def initialize_copy(_source) = define_kernel_methods

    def attach(function, text, **keywords)
      options = Options.new(**keywords)
      @owner = Call.open { |call| call.object(function, text, options.to_ptr) }
      @gpu = (Devices.find(target) if target.start_with?("cuda:"))
      @kernels = {}
      define_kernel_methods
      self
    end

    # Each method finds its kernel at its first call, and is then hidden by the kernel's own.
    def define_kernel_methods
      first_calls = Module.new
      later_calls = Module.new
      kernel_names.grep(/\A\w+\z/).select { free_name?(_1) }.each do |name|
        first_calls.define_method(name) do |*arguments, **keywords|
          later_calls.define_method(name, entry = launcher_for(name).entry)
          entry.bind_call(self, *arguments, **keywords)
        end
      end
      extend(later_calls, first_calls)
    end

    # A kernel may hide one of the private methods that every object has, such as +select+.
    def free_name?(name)
      !(Program.method_defined?(name) || Program.private_method_defined?(name, false) || name == "method_missing")
    end

    def launcher_for(name)
      Launcher.new(Call.open { |call| call.object(:curium_program_kernel, @owner.id, name.to_s) }, @gpu)
    end

    def fact(name)
      Call.open { |call| Values.take_string(call.pointer(:curium_program_describe, @owner.id, FACTS.index(name))) }
    end
  end
end
