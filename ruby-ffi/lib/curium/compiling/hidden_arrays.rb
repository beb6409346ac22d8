# frozen_string_literal: true

require "set"

module Curium
  module Compiling
    # Arrays that a {Tree} leads to, but not as its leaves. A copy with other leaves would keep the old ones.
    module HiddenArrays
      # Each call looks, so a long table, such as a vocabulary, is read whole only once for each size that it has.
      SAMPLED_ITEMS = 64
      PLAIN_SIZES = ObjectSpace::WeakMap.new
      VARIABLES = Kernel.instance_method(:instance_variables)
      VARIABLE = Kernel.instance_method(:instance_variable_get)

      class << self
        # @raise [ArgumentError] if an instance variable of one of the tree's containers leads to an array
        def refuse(method, tree)
          Tree.each_container(tree) do |container|
            name = container.instance_variables.find { in?(container.instance_variable_get(_1), container) }
            next unless name

            raise ArgumentError, "#{method}: #{name} of a #{container.class} leads to an array, which would not " \
                                 "follow its members; make it a member, or compute it at each use"
          end
        end

        # Whether the object is an array, or refers to one at any depth.
        # @param owner [Object, nil] to which a block leads, if that is its +self+
        def in?(object, owner = nil)
          seen = {}.compare_by_identity
          left = [object]
          until left.empty?
            next if seen.key?(object = left.pop)
            return true if object in NArray | TracedNumber

            seen[object] = true
            left.concat(parts_of(object, owner))
          end
          seen.each_key { PLAIN_SIZES[_1] = _1.size if (_1 in Array | Hash | Set) && _1.size > SAMPLED_ITEMS }
          false
        end

        private

        def parts_of(object, owner)
          return [] if object in Module | Numeric | Symbol | String | nil

          VARIABLES.bind_call(object).map { VARIABLE.bind_call(object, _1) }.concat(contents_of(object, owner))
        end

        def contents_of(object, owner)
          case object
          when Array, Hash, Struct, Set then items_of(object)
          when Method then [object.receiver]
          when Proc then RubyVM::InstructionSequence.of(object) && object.binding.receiver.equal?(owner) ? [owner] : []
          else defined?(::Data) && (object in ::Data) ? object.to_h.values : []
          end
        end

        def items_of(table) = PLAIN_SIZES[table] == table.size ? table.first(SAMPLED_ITEMS) : table.to_a
      end
    end
  end
end
