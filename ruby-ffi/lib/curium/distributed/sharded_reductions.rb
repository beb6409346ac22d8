# frozen_string_literal: true

module Curium
  module Distributed
    # An array's reductions. Over axes that include the first, they give every rank the same number or ordinary array.
    module ShardedReductions
      # As {NArray}'s reduction of this name, over the whole array.
      (ABI::REDUCTIONS - %i[all any]).each do |name|
        define_method(name) { |*axes, **options| number_or_array(reduce(name, name, axes, **options)) }
      end

      # The number of ones in a mask.
      def count_true(*axes, **options) = number_or_array(reduce(:count_true, :sum, axes, **options))

      # The number of zeros in a mask.
      def count_false(...) = (~self).count_true(...)

      # Whether every element of a mask is 1.
      def all?(*axes, **options) = truth(reduce(:all?, :all, axes, **options), axes, options)

      # Whether any element of a mask is 1.
      def any?(*axes, **options) = truth(reduce(:any?, :any, axes, **options), axes, options)

      # Whether no element of a mask is 1.
      def none?(...) = any?(...).then { (_1 in true | false) ? !_1 : ~_1 }

      # As {NArray#topk}.
      # @return [Array] the elements and their positions; along the first axis, as ordinary arrays
      def topk(count, axis: -1, largest: true)
        numbers = [count, axis].map { Arguments.int64(:topk, "the count and the axis", _1) }
        Call.open do |call|
          arguments = [*ids_of(self), *numbers, largest ? 1 : 0, call.output]
          results = Call.open { _1.arrays(:curium_sharded_topk, *arguments, wanted: [true, true]) }
          call.output.read_int32.zero? ? results : results.map { beside(_1) }
        end
      end

      private

      def reduce(method, name, axes, axis: nil, keepdims: false, nan: false, ddof: 1)
        raise NoMethodError.new("undefined method `#{method}' for #{inspect}", method) unless local.respond_to?(method)

        axes = local.__send__(:axis_list, method, axis.nil? ? axes : [*axes, axis])
        outcome(:curium_sharded_reduce, *ids_of(self), ABI::REDUCTIONS.index(name), Values.pack(axes), axes.size,
                local.__send__(:reduce_flags, keepdims, nan), Arguments.int64(method, "ddof", ddof))
      end

      def truth(result, axes, options)
        axes.empty? && !options[:axis] && !options[:keepdims] ? result.extract == 1 : result
      end
    end
  end
end
