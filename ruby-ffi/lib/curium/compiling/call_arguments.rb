# frozen_string_literal: true

module Curium
  module Compiling
    # The arguments of one call, by how a recording takes them.
    class CallArguments
      # @return [Array] all that a recording depends on, but for the arrays' shapes and layouts
      attr_reader :key

      # @return [Array<NArray>, Array<Float>] those that may differ from call to call
      attr_reader :arrays, :floats

      # @return [Array] the other leaves
      attr_reader :objects

      def initialize(positional, keywords)
        @positional = positional
        @keywords = keywords
        @key = [Curium.device, Thread.current[:curium_tf32], positional.size]
        @arrays = []
        @floats = []
        @objects = []
        positional.each { |argument| argument.is_a?(NArray) ? add_array(argument) : add_tree(argument) }
        add_tree(keywords) unless keywords.empty?
      end

      # @return [Array<Integer>] the arrays' handles
      def ids = @arrays.map { Handle.id_of(_1) }

      # @return [Array(Array, Hash)] the positional arguments and the keywords, with other arrays and numbers
      def with(arrays, numbers)
        arrays = arrays.dup
        numbers = numbers.dup
        Tree.map([@positional, @keywords]) do |leaf|
          case leaf
          when NArray then arrays.shift
          when Float then numbers.shift
          else leaf
          end
        end
      end

      private

      def add_tree(tree)
        Tree.each_leaf(tree, @key) do |leaf|
          next add_array(leaf) if leaf in NArray
          next (@key << Float) && (@floats << leaf) if leaf in Float

          @objects << leaf
          @key.push(Object, (leaf in String) ? -leaf : leaf)
        end
      end

      def add_array(array)
        @arrays << array
        @key.push(array.class, array.__send__(:write_flags))
      end
    end
  end
end
