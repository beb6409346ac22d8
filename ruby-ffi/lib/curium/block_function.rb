# frozen_string_literal: true

module Curium
  # What the functions of {Curium.compile}, {Curium.grad} and {Curium.kernel} share. Each is made from a block.
  module BlockFunction
    # @return [Proc] a Proc that calls the function, as in <tt>batches.map(&function)</tt>
    def to_proc = method(:call).to_proc

    def inspect = "#<#{self.class} #{@block.source_location&.first(2)&.join(':')}>"

    private

    attr_reader :block
  end
  private_constant :BlockFunction
end
