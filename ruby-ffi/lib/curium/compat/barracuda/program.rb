# frozen_string_literal: true

require_relative "kernel_call"

module Barracuda
  # OpenCL C, whose kernels are its methods. A call takes numbers, Arrays and buffers, then +times:+ if the count of
  # work-items is not the size of the largest. It returns its output, or an Array of several, or nil.
  class Program
    COMMENT_OR_STRING = %r{//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"}m
    UNTYPED_KERNEL = /\b(?:__)?kernel(?=\s+(?!__attribute__\b)\w+\s*\()/
    private_constant :COMMENT_OR_STRING, :UNTYPED_KERNEL

    # @param source [String, nil]
    def initialize(source = nil)
      @program = nil
      @names = []
      compile(source) unless source.nil?
    end

    # Replaces the kernels. One that has no return type, as compilers once allowed, gets +void+.
    # @raise [SyntaxError] with the compiler's log
    # @return [true]
    def compile(source)
      ::Kernel.raise TypeError, "a program's source is a String, not #{source.inspect[0, 80]}" unless source in String

      text = source.b.gsub(/#{COMMENT_OR_STRING}|(#{UNTYPED_KERNEL})/o) { Regexp.last_match(1) ? "__kernel void" : _1 }
      define_kernel_methods(KernelCall.with_own_errors { Curium::Program.new(text, language: :opencl) })
      true
    end

    private

    def initialize_copy(_source)
      define_kernel_methods(@program) if @program
    end

    def define_kernel_methods(program)
      singleton_class.remove_method(*(@names & singleton_methods(false).map(&:name)))
      @program = program
      @names = program.kernel_names.reject { respond_to?(_1) || Program.private_method_defined?(_1, false) }
      @names.each do |name|
        define_singleton_method(name) do |*arguments|
          KernelCall.with_own_errors { KernelCall.new(program[name], arguments).run }
        end
      end
    end
  end
end
