# frozen_string_literal: true

module Curium
  # The arrays in the value of a user's block.
  module Results
    MOST_AT_ONCE = 1024 # a splat goes on the stack

    # @return [Array<NArray>] those that the value reaches through Arrays and Hashes
    def self.arrays_in(value)
      seen = {}.compare_by_identity
      pending = [value]
      until pending.empty?
        object = pending.pop
        next if !(object in NArray | Array | Hash) || seen.key?(object)

        seen[object] = true
        pending.concat(object.to_a) unless object.is_a?(NArray)
      end
      seen.keys.grep(NArray)
    end

    # Evaluates those that have elements.
    # @return the value
    def self.evaluate(value)
      arrays = arrays_in(value).select { Handle.of(_1).flag?(ABI::ARRAY_ALLOCATED) }
      arrays.each_slice(MOST_AT_ONCE) { Curium.evaluate(*_1) }
      value
    end
  end
  private_constant :Results
end
