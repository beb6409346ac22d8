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

        def to_c(value, loans)
          case value
          when nil, FFI::Pointer then loans.keep(value)
          when Integer then refuse(value, expected) unless value.zero?
          when Symbol then to_c(loans.constant(value), loans)
          when Stream then stream(value, loans)
          else value.respond_to?(:to_ptr) ? loans.keep(loans.keep(value).to_ptr) : refuse(value, expected)
          end
        end

        private

        def expected = name == "callback" ? "an FFI::Function" : "a #{name}"

        def stream(stream, loans)
          refuse(stream, stream? ? "a stream of a GPU" : expected) if !stream? || stream.device.cpu?

          loans.keep(stream).to_ptr
        end
      end
    end
  end
end
