# frozen_string_literal: true

require_relative "../../cuda"
require_relative "handles"

module RbCUDA
  # Calls one function of Curium::CUDA with the gem's conventions.
  class Forwarder
    LIBRARIES = Curium.const_get(:RawCalls)::Library

    # @param library [Symbol] a module of Curium::CUDA
    # @return [Module] with a method for each of its functions
    def self.all(library, pattern = //)
      LIBRARIES[library].table.every_name("function").grep(pattern).each_with_object(Module.new) do |name, methods|
        forwarder = nil
        methods.define_method(name) { |*values| (forwarder ||= Forwarder.new(library, name.to_sym)).call(values) }
      end
    end

    def initialize(library, name)
      @library = Curium::CUDA.const_get(library)
      @function = LIBRARIES[library].function(name)
    end

    # @return [Object] the outputs, or cuSOLVER's +info+, or else true
    def call(values)
      given = paired(values)
      return @library.public_send(@function.name, *values) unless given # which refuses their number

      info = given.keys.find { _1.role == :device && _1.name.match?(/info\z/i) && given[_1].is_a?(Integer) }
      info ? with_info { forward(given.merge(info => _1)) } : forward(given)
    end

    private

    # Where C has an output, the gem sometimes takes a number, and ignores it.
    def paired(values)
      return @function.inputs.zip(values).to_h if values.size == @function.inputs.size
      return unless values.size == @function.parameters.size

      all = @function.parameters.zip(values).to_h
      @function.outputs.all? { all[_1].is_a?(Numeric) } ? all.except(*@function.outputs) : all
    end

    # The gem takes a number for cuSOLVER's +info+ too, which is written on the device.
    def with_info
      memory = Curium::CUDA::Runtime.cudaMalloc(4)
      yield memory
      ("\0" * 4).tap { Curium::CUDA::Runtime.cudaMemcpy(_1, memory, 4, :cudaMemcpyDeviceToHost) }.unpack1("l")
    ensure
      Curium::CUDA::Runtime.cudaFree(memory) if memory
    end

    def forward(given)
      result = @library.public_send(@function.name, *given.map { |parameter, value| argument(parameter, value) })
      outputs = @function.parameters - given.keys
      return wrapped(outputs.first, result) if outputs.one?

      outputs.empty? && @function.checked? ? result == @function.result.to_ruby(0) : named(result)
    end

    def argument(parameter, value)
      case value
      when Handle then value.value
      when Dev_Array then value.to_ptr
      when Array then value.any?(Dev_Array) ? value.map { argument(parameter, _1) } : value
      when String then text(parameter.type, value)
      else plain(parameter, value)
      end
    end

    # A job is a letter, and an enum goes in as it came out.
    def text(type, string)
      return string.ord if type.name == "int8"

      type.respond_to?(:symbols) ? string.to_sym : string
    end

    # A number stands for a null pointer where the gem ignored it.
    def plain(parameter, value)
      value unless value.is_a?(Numeric) && %w[extra rwork].include?(parameter.name)
    end

    def named(value) = value.is_a?(Symbol) ? value.name : value

    def wrapped(output, value)
      return value.name if value.is_a?(Symbol)

      device = @function.library.name == :Driver && output.name == "device"
      handle = HANDLES[device ? "CUdevice" : output.type.element&.name] unless output.length
      handle ? handle.new(value) : value
    end
  end
  private_constant :Forwarder
end
