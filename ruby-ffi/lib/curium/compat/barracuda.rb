# frozen_string_literal: true

require "curium"
require_relative "barracuda/type"
require_relative "barracuda/buffer"
require_relative "barracuda/output_buffer"
require_relative "barracuda/program"

# The interface of the Barracuda gem, in its first release and its last, over Curium's OpenCL programs.
module Barracuda
  VERSION = "1.3"

  # The compiler refused the source. The message has its log.
  class SyntaxError < ::SyntaxError; end

  # OpenCL is missing, or has failed.
  class OpenCLError < StandardError; end
end

# Barracuda's additions to Array.
class Array
  # @param type [Symbol] a key of Barracuda::TYPES
  # @return [self] which from now on passes to kernels as that type
  def to_type(type)
    @data_type = Barracuda::Type.named(type)
    self
  end

  # @return [Symbol] the type that {#to_type} set, else that of the first element
  def data_type
    return @data_type if defined?(@data_type)
    return first.data_type if first in Integer | Float
    return :int if first.nil? && !empty?

    raise TypeError, "cannot tell a type from #{inspect[0, 80]}; start it with a number, or call to_type"
  end

  # @return [Barracuda::Buffer] a copy that a kernel's writes are read back into
  def outvar = Barracuda::Buffer.new(self).outvar
end

# Barracuda's additions to Integer.
class Integer
  # @return [Barracuda::Type]
  def to_type(type) = Barracuda::Type.new(self).to_type(type)

  def data_type = bit_length < 63 ? :int : :long
end

# Barracuda's additions to Float.
class Float
  # @return [Barracuda::Type]
  def to_type(type) = Barracuda::Type.new(self).to_type(type)

  def data_type = :float
end

# Barracuda's addition to every object.
module Kernel
  private

  # @return [Barracuda::Type] as in +Type(1).uchar+
  def Type(number) = Barracuda::Type.new(number)
end
