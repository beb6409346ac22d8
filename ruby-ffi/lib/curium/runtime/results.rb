# frozen_string_literal: true

module Curium
  # The arrays in the value of a user's block.
  module Results
    # @return [Array<NArray>] those of numbers that the value reaches through Arrays and Hashes
    def self.arrays_in(value)
      seen = {}.compare_by_identity
      pending = [value]
      until pending.empty?
        object = pending.pop
        next if !(object in NArray | Array | Hash) || seen.key?(object)

        seen[object] = true
        pending.concat(object.to_a) unless object.is_a?(NArray)
      end
      seen.keys.grep(NArray).grep_v(Methods::Objects)
    end

    # As that, for a method's arguments, which must be arrays, Arrays or Hashes.
    def self.arrays_given(method, arguments)
      wrong = arguments.index { !(_1 in NArray | Array | Hash) } or return arrays_in(arguments)

      raise TypeError, "#{method}: expected arrays, not #{arguments[wrong].class}; they may be in Arrays and Hashes"
    end

    # Evaluates those that have elements.
    # @return the value
    def self.evaluate(value)
      Curium.evaluate(arrays_in(value).select { Handle.of(_1).flag?(ABI::ARRAY_ALLOCATED) })
      value
    end
  end
  private_constant :Results
end
