# frozen_string_literal: true

module Curium
  module Compiling
    # The arguments of one call, by how a recording takes them.
    class CallArguments
      # @return [Array] all that a recording depends on, but for the arrays' shapes and layouts
      attr_reader :key

      # @return [Array<NArray>, Array<Float>] those that may differ from call to call
      attr_reader :arrays, :floats

      # @return [Array<Integer>] the arrays' handles
      attr_reader :ids

      # @return [Array] the other leaves
      attr_reader :objects

      def initialize(positional, keywords)
        @positional = positional
        @keywords = keywords
        @key = [Curium.device, Thread.current[:curium_tf32], positional.size]
        @arrays = []
        @ids = []
        @floats = []
        @objects = []
        positional.each { |argument| (argument in NArray) ? add_array(argument) : add_tree(argument) }
        add_tree(keywords) unless keywords.empty?
        @key << @ids.each_with_index.to_h.values_at(*@ids) if repeats?
      end

      # @return [FlatArguments, nil]
      def flat = (FlatArguments.of(@positional, @keywords) unless repeats?)

      # @return [Array(Array, Hash)] the positional arguments and the keywords, with other arrays and numbers
      def with(arrays, numbers)
        HiddenArrays.refuse(:compile, [@positional, @keywords])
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

      # One array that is given twice is one object to the block too.
      def repeats? = @ids.uniq.size < @ids.size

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
        @ids << array.__send__(:handle_id)
        @key << array.class << array.__send__(:write_flags)
      end
    end
  end
end
