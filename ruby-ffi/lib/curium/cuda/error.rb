# frozen_string_literal: true

module Curium
  module CUDA
    # A function failed, or the installed libraries lack it.
    class Error < DeviceError
      # @return [Symbol, nil] the function, by the name that it was called by
      attr_reader :function

      # @return [Symbol, Integer, nil] the status's name, or its number if the tables have none; nil if the function
      #   was not found
      attr_reader :status

      # @return [Integer, nil] the status's number
      attr_reader :code

      # An error for a function, with the status that it returned.
      def initialize(message = nil, function: nil, status: nil, code: nil)
        super(message)
        @function = function
        @status = status
        @code = code
      end
    end
  end
end
