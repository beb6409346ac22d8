# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # A pointer to something of a library's own, or to a function.
      class Handle < Type
        # @param carries [Boolean] whether a call that is given one uses the arrays that it keeps
        def initialize(name, carries: false)
          super(name, :pointer)
          @carries = carries
        end

        def carries? = @carries
        def stream? = name == "CUstream"
        def identity(pointer) = pointer.to_i

        def to_c(value, borrowed)
          case value
          when nil, FFI::Pointer then borrowed.keep(value)
          when Integer then refuse(value, expected) unless value.zero?
          when Symbol then to_c(borrowed.constant(value), borrowed)
          when Stream then stream(value, borrowed)
          else value.respond_to?(:to_ptr) ? borrowed.keep(borrowed.keep(value).to_ptr) : refuse(value, expected)
          end
        end

        private

        def expected = name == "callback" ? "an FFI::Function" : "a #{name}"

        def stream(stream, borrowed)
          refuse(stream, stream? ? "a stream of a GPU" : expected) if !stream? || stream.device.cpu?

          borrowed.keep(stream).to_ptr
        end
      end
    end
  end
end
