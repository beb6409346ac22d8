# frozen_string_literal: true

require_relative "../compiling/hidden_arrays"
require_relative "../compiling/tree"

module Curium
  module Distributed
    # What a collective is given: an array or a number, or Arrays, Hashes and Structs of them.
    class Payload
      # @return [String] the shape of the tree, with its keys, on which the ranks must agree
      attr_reader :label

      # @param device [Device] where numbers go, unless there is an array
      def initialize(name, tree, device)
        Compiling::HiddenArrays.refuse(name, tree)
        @tree = tree
        structure = []
        leaves = []
        Compiling::Tree.each_leaf(tree, structure) { leaves << checked(name, _1) }
        @label = if structure.empty?
                   ""
                 else
                   structure.flatten.map { _1.is_a?(Class) ? _1.name : _1 }.inspect
                 end
        @arrays = Curium.with_device(leaves.grep(NArray).first&.device || device) { leaves.map { as_array(_1) } }
      end

      def size = @arrays.size
      def handles = Arguments.handles(@arrays)

      # @return the tree with these arrays in it, where a number stays one if it can
      def with(results)
        rest = results.dup
        Compiling::Tree.map(@tree) { _1.is_a?(Numeric) ? rest.shift.extract : rest.shift }
      end

      private

      def checked(name, leaf)
        return leaf if leaf in NArray | Numeric

        raise TypeError, "#{name}: #{Shown[leaf]} is no array or number; they may be in Arrays and Hashes"
      end

      def as_array(leaf)
        case leaf
        when NArray then leaf
        when TracedNumber then leaf.__send__(:array)
        when Integer then Int64.cast(leaf)
        else (leaf.real? ? DFloat : DComplex).cast(leaf)
        end
      end
    end
  end
end
