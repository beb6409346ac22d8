# frozen_string_literal: true

module Curium
  module Compiling
    # How to make a block's value from the results of a replay.
    class ResultTemplate
      # Where one leaf comes from.
      class Source
        # @param kind [Symbol] :result, :number, :argument, :term or :constant
        # @param which [Object] an index, or the constant
        def initialize(kind, which)
          @kind = kind
          @which = which
        end

        def take(results, arguments, terms)
          case @kind
          when :result then results[@which]
          when :number then results[@which].extract
          when :argument then arguments[@which]
          when :term then terms[@which]
          else (@which in String) && !@which.frozen? ? @which.dup : @which
          end
        end

        def to_a = [@kind, Compiling.comparable(@which)]
      end

      # @return [Array<NArray>] what the trace must be finished with
      attr_reader :arrays

      # @return [Array] equal for two templates that make the same value
      attr_reader :key

      # @param before [CapturedState] whose objects are returned as they are
      def initialize(value, placeholders, before, trace)
        @arrays = []
        @known = {}.compare_by_identity
        placeholders.each_with_index { |array, index| @known[array] = Source.new(:argument, index) }
        @tree = Tree.map(value, before.method(:include?)) { @known[_1] ||= source_of(_1, before, trace) }
        @key = []
        Tree.each_leaf(@tree, @key) { @key.concat(_1.to_a) }
        @key.concat(kinds)
      end

      # @return [Array<Array(Class, Integer)>] for each result, its class and whether it is frozen or +inplace+
      def kinds = @kinds ||= @arrays.map { [_1.class, _1.__send__(:write_flags)] }

      def build(results, arguments, terms)
        return @tree.take(results, arguments, terms) if @tree.instance_of?(Source)

        Tree.map(@tree) { _1.take(results, arguments, terms) }
      end

      private

      def source_of(leaf, before, trace)
        return Source.new(:constant, leaf) if before.include?(leaf)

        case leaf
        when NArray then Source.new(:result, (@arrays << leaf).size - 1)
        when TracedNumber then source_of_number(*leaf.__send__(:parts_in, trace))
        else constant_source(leaf, before)
        end
      end

      def source_of_number(term, array)
        term ? Source.new(:term, term) : Source.new(:number, (@arrays << array).size - 1)
      end

      def constant_source(leaf, before)
        is_traced = Reachability.arrays_from(leaf).any? { Handle.of(_1).flag?(ABI::ARRAY_TRACED) }
        return Source.new(:constant, leaf) unless is_traced || ((leaf in Complex) && leaf.rect.any?(TracedNumber))

        Compiling.fail_at(before.line, "the block returns traced values inside a #{leaf.class}, which a replay " \
                                       "cannot build; return them in an Array, a Hash or a Struct")
      end
    end
  end
end
