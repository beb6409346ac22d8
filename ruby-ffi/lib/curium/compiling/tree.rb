# frozen_string_literal: true

module Curium
  module Compiling
    # The Arrays, Hashes and Structs through which arguments and results are reached.
    module Tree
      MAX_DEPTH = 64

      class << self
        # Adds what tells one shape of tree from another to +key+, and yields each leaf.
        def each_leaf(value, key, depth = 0, &)
          case value
          when Array, Struct then key.push(value.class, value.size)
          when Hash then key.push(value.class, value.keys)
          else return yield value
          end
          check_depth(depth)
          (value.is_a?(Hash) ? value.values : value).each { each_leaf(_1, key, depth + 1, &) }
        end

        def each_container(value, depth = 0, &)
          return unless value in Array | Hash | Struct

          check_depth(depth)
          yield value
          (value.is_a?(Hash) ? value.values : value).each { each_container(_1, depth + 1, &) }
        end

        # @param is_leaf [#call, nil] says which containers to yield whole
        # @return a copy in which the block has replaced each leaf
        def map(value, is_leaf = nil, depth = 0, &)
          return yield value if !(value in Array | Hash | Struct) || is_leaf&.call(value)

          check_depth(depth)
          copy = value.dup
          (value.is_a?(Hash) ? value.keys : 0...value.size).each { copy[_1] = map(value[_1], is_leaf, depth + 1, &) }
          value.frozen? ? copy.freeze : copy
        end

        # @return [Array<Array(Array, Object)>] each leaf, after the keys that lead to it
        def paths(value, path = [])
          return [[path, value]] unless value in Array | Hash | Struct

          check_depth(path.size)
          pairs = value.is_a?(Array) ? value.each_index.zip(value) : value.to_h
          pairs.flat_map { |key, item| paths(item, [*path, key]) }
        end

        private

        def check_depth(depth)
          return if depth <= MAX_DEPTH

          raise ArgumentError, "Arrays and Hashes are nested over #{MAX_DEPTH} deep, or in themselves"
        end
      end
    end
  end
end
