# frozen_string_literal: true

require_relative "invocation"
require_relative "loader"
require_relative "parameter"
require_relative "fast_path"

module Curium
  module RawCalls
    # One C function, under one of its names.
    class Function
      # What the driver says to a thread that has no context.
      WITHOUT_CONTEXT = %i[CUDA_ERROR_NOT_INITIALIZED CUDA_ERROR_INVALID_CONTEXT].freeze

      attr_reader :library, :name, :result, :parameters

      # @return [Array<Parameter>] those that may be left out, and the others
      attr_reader :outputs, :inputs

      # @return [Hash{Symbol => String, true}] tools/bindings/overrides.txt describes them
      attr_reader :traits

      def initialize(library, name)
        @library = library
        @name = name
        @symbol = library.table.resolve(name.name)
        result, traits, *cells = library.table.cells("function", @symbol)
        @result = library.type(result)
        @traits = traits.scan(/(\w+)(?:=(\w+))?/).to_h { |trait, about| [trait.to_sym, about || true] }
        @parameters = cells.map { Parameter.new(_1, self) }
        @outputs, @inputs = @parameters.partition(&:output?)
      end

      # @return [FFI::Function] which takes each pointer as its address, since that is the quickest to check
      def native
        @native ||= begin
          address = Loader.find(library.table.soname(@symbol), @symbol)
          types = parameters.map { _1.pointer? ? :uint64 : _1.type.native }
          FFI::Function.new(result.native, types, address, blocking: traits.key?(:waits))
        end
      rescue DeviceError => e
        raise CUDA::Error.new("#{name}: #{e.message}", function: name), cause: nil
      end

      # @return [UnboundMethod] for any module
      def to_method = FastPath.new(self).to_method

      # @param values [Array] for every parameter, or for all but the outputs
      def call(values) = Invocation.new(self, values).run

      # Whether its result says if it has failed.
      def checked? = result.equal?(library.status) && !traits[:reports]

      # @param name [String]
      # @return [Parameter, nil]
      def parameter(name) = parameters.find { _1.name == name }

      # Raises for a status other than success, after one retry if the thread had no context.
      # @param arguments [Array] what ffi was given
      # @return [Integer] a status that is no failure
      def check_status(code, arguments)
        code = native.call(*arguments) if WITHOUT_CONTEXT.include?(result.symbols[code]) && Context.recover
        return code if code.zero? || result.symbols[code]&.name == traits.fetch(:allows, "")

        status = result.to_ruby(code)
        raise CUDA::Error.new("#{name}: #{text_of(status, code)} (#{status})", function: name, status:, code:)
      end

      # @raise [ArgumentError]
      def refuse_count(count)
        shorter = ", or #{inputs.size} without #{outputs.map(&:name).join(' and ')}" if outputs.any?
        raise ArgumentError, "#{name}(#{parameters.join(', ')}) takes #{parameters.size} arguments#{shorter}, " \
                             "not #{count}"
      end

      private

      def text_of(status, code)
        describer = library.describer
        (library.function(describer).call([code]) if describer && describer != name) || words_of(status)
      rescue CUDA::Error
        words_of(status)
      end

      # For the libraries that have no texts.
      def words_of(status)
        return "unknown status" unless status.is_a?(Symbol)

        status.name.sub(/\A[A-Z]+_(STATUS_|ERROR_)?/, "").tr("_", " ").downcase
      end
    end
  end
end
