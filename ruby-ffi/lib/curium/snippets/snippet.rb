# frozen_string_literal: true

module Curium
  # What ElementwiseKernel and ReductionKernel share.
  module Snippet
    TRUTHS = ElementType::TRUTHS.except(nil)
    private_constant :TRUTHS

    # @return [String] its name in errors and profiles
    attr_reader :name

    # @return [Proc] a Proc that calls the kernel
    def to_proc = method(:call).to_proc

    def inspect = "#<#{self.class} #{name}>"

    private

    def define(function, name, *texts)
      @name = name.to_s.dup.freeze
      @owner = Call.open { |call| call.object(function, *texts.map { _1.to_s.encode(Encoding::UTF_8) }) }
    end

    # @return [FFI::MemoryPointer] curium_values, which do not keep their arrays alive
    def values_of(arguments)
      memory = FFI::MemoryPointer.new(Values::SIZE, arguments.size)
      arguments.each_with_index do |argument, index|
        Values.write(memory, index * Values::SIZE, TRUTHS.fetch(argument, argument))
      end
      memory
    end
  end
  private_constant :Snippet
end
