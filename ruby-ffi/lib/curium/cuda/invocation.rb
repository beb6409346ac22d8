# frozen_string_literal: true

require_relative "effects"
require_relative "borrowed"
require_relative "outputs"

module Curium
  module RawCalls
    # One call of a function, with every convention.
    class Invocation
      def initialize(function, values)
        @function = function
        given = values.size == function.parameters.size ? function.parameters : function.inputs
        function.refuse_count(values.size) unless values.size == given.size
        @values = {}.compare_by_identity
        given.each_with_index { |parameter, index| @values[parameter] = values[index] }
        @natives = {}.compare_by_identity
        @borrowed = Borrowed.new(function.library)
        @effects = Effects.new(function, @natives, @borrowed)
      end

      # @return [Object] the outputs that were left out, or else the function's own result
      def run
        @values.each_key { native_of(_1) }
        outputs = Outputs.new(@function, self, @natives) if @values.size < @function.parameters.size
        result = @effects.order { outputs ? outputs.fill { perform } : perform }
        @borrowed.write_back
        @effects.remember
        outputs ? outputs.values : @function.result.to_ruby(result)
      end

      # @return [Types::Type, nil] what a pointer points to
      def element_of(parameter)
        source = @function.parameter(parameter.typed_by) if parameter.typed_by
        return parameter.type.element unless source

        Types.element(symbol_of(source), @function.library) { complex_product? }
      end

      # @return [Symbol] where a pointer's memory must be
      def side_of(parameter)
        case parameter.role
        when :scalar, :result then Handles::DEVICE_SCALARS[@effects.subject] ? :device : :host
        when :device then Handles::HOST_GENERATORS[@effects.subject] ? :host : :device
        when :any, :freed then :any
        else :host
        end
      end

      private

      def symbol_of(enum) = enum.type.to_ruby(native_of(enum))
      def complex_product? = symbol_of(@function.parameter("Ctype")).to_s.start_with?("CUDA_C_")

      def native_of(parameter)
        @natives.fetch(parameter) do
          value = @values[parameter]
          @natives[parameter] = parameter.plain?(value) ? @borrowed.keep(value) : convert(parameter, value)
        end
      end

      def convert(parameter, value)
        type = parameter.type
        element = element_of(parameter) if type.is_a?(Types::Address)
        @borrowed.naming(parameter.place) do
          case type
          when Types::Arguments then type.to_c(value, @borrowed) { kernel_parameter_size(_1) }
          when Types::Address then parameter.pointer_for(value, @borrowed, side_of(parameter), element)
          else type.to_c(value, @borrowed)
          end
        end
      end

      # @return [Integer, nil] nil before CUDA 12.4, which has no function to ask
      def kernel_parameter_size(index)
        kernel = @function.parameter("f")
        return driver_parameter(native_of(kernel), index).last if kernel

        CUDA::Runtime.cudaFuncGetParamInfo(native_of(@function.parameter("func")), index).last
      rescue CUDA::Error => e
        return if e.code.nil?
        raise unless e.code == CUDA::Driver::CUDA_ERROR_INVALID_VALUE

        raise ArgumentError, "the kernel has only #{index} parameters"
      end

      # A launch takes a CUkernel for its CUfunction, but the query does not.
      def driver_parameter(kernel, index)
        CUDA::Driver.cuFuncGetParamInfo(kernel, index)
      rescue CUDA::Error => e
        e.status == :CUDA_ERROR_INVALID_HANDLE ? CUDA::Driver.cuKernelGetParamInfo(kernel, index) : raise
      end

      def perform
        arguments = @function.parameters.map { _1.pointer? ? @natives[_1].to_i : @natives[_1] }
        result = @function.native.call(*arguments)
        @function.checked? && result != 0 ? @function.check_status(result, arguments) : result
      end
    end
  end
end
