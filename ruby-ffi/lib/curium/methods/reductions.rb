# frozen_string_literal: true

module Curium
  module Methods
    # Lets a module define reductions. Each takes axes (Integers, Arrays or Ranges) as arguments or as
    # +axis:+, and +keepdims:+ and +nan:+. It gives a number if no axis is left, else a pending array.
    module ReductionMethods
      private

      def reductions(*names)
        names.each do |name|
          define_method(name) { |*axes, **options| reduce_named(name, axes, **options) }
        end
      end
    end

    # The reductions of every type.
    module Reductions
      extend ReductionMethods
      # @!method mean(*axes, axis: nil, keepdims: false, nan: false)
      #   The mean, of all the elements or along axes. Every reduction takes these arguments.
      #   @param axes [Array<Integer, Array, Range>] the axes to reduce, which may also be given as +axis:+
      #   @param keepdims [Boolean] leaves each reduced axis, with a length of 1
      #   @param nan [Boolean] skips NaN
      #   @return [Numeric, NArray] a number if no axis is left, else a pending array
      reductions :mean

      # @!method rms(*axes, axis: nil, keepdims: false, nan: false)
      #   The root of the mean square. As +var+ and +stddev+ do, it gives the type of a float's or a complex number's
      #   parts, or else DFloat.
      reductions :rms

      # The variance, with the arguments of {#mean}.
      # @param ddof [Integer] it divides by the count less this: 1 for a sample, and 0 for a population, as NumPy does
      def var(*axes, ddof: 1, **options) = reduce_spread(:var, axes, ddof, **options)

      # The square root of {#var}.
      def stddev(*axes, ddof: 1, **options) = reduce_spread(:stddev, axes, ddof, **options)

      private

      def reduce_named(name, axes, axis: nil, keepdims: false, nan: false)
        number = ABI::REDUCTIONS.index(name)
        flags = reduce_flags(keepdims, nan)
        axes = [*axes, axis] unless axis.nil?
        return reduce_to_number(number, flags) if axes.empty? && !keepdims

        deferred = Deferring.reduction(number, @handle_id, axes[0], flags) if axes.size == 1
        deferred || reduce_to_array(name, axes, keepdims:, nan:).extract
      end

      def reduce_spread(name, axes, ddof, **options)
        return reduce_named(name, axes, **options) if ddof.equal?(1)
        raise TypeError, "#{name}: ddof must be an Integer, not #{Shown[ddof]}" unless ddof.is_a?(Integer)

        compute_reduction(:"#{name}_with_ddof", [ddof], axes, **options)
      end

      def reduce_to_number(reduction, flags)
        Call.open { |call| call.borrow(:curium_reduce, reduction, @handle_id, nil, 0, flags) { call.item(_1) } }
      end

      def reduce_to_array(name, axes, axis: nil, keepdims: false, nan: false)
        axes = axis_list(name, axis.nil? ? axes : [*axes, axis])
        arguments = [ABI::REDUCTIONS.index(name), @handle_id, Values.pack(axes), axes.size, reduce_flags(keepdims, nan)]
        Call.open { |call| call.array(:curium_reduce, *arguments) }
      end

      # For a function of the library's that ends in the options of a reduction.
      def compute_reduction(name, arguments, axes, axis: nil, keepdims: false, nan: false)
        axes = [axes, axis || []].flatten
        axes = deepest_of(arguments).__send__(:axis_list, name, axes) unless axes.all?(Integer)
        compute_named(name, *arguments, Values.integers(axes), reduce_flags(keepdims, nan)).extract
      end

      # The axes are those of the result of broadcasting.
      def deepest_of(others) = [self, *others.grep(NArray), *others.grep(Values::List).map(&:array)].max_by(&:ndim)

      def reduce_flags(keepdims, nan) = (keepdims ? ABI::KEEPDIMS : 0) | (nan ? ABI::NAN : 0) | ABI::AS_NUMBER
    end

    # The sum of numbers, or of a mask's ones. With <tt>nan: true</tt> it skips NaN.
    module Sums
      # The sum, with the arguments of {#mean}. For a mask, it counts the ones.
      # @param dtype [Class, nil] the type to convert the elements to, and of the result
      def sum(*axes, dtype: nil, **options)
        return reduce_named(:sum, axes, **options) unless dtype

        compute_reduction(:sum_as, [ElementType.of(dtype).number], axes, **options)
      end
    end

    # The reductions of every type but Bit. With <tt>nan: true</tt> they skip NaN.
    module Accumulations
      extend ReductionMethods
      # @!method prod(*axes, axis: nil, keepdims: false, nan: false)
      #   The product of the elements.
      reductions :prod
    end

    # The reductions of the integer and float types. They skip NaN, unless +nan+ is set.
    module Extrema
      extend ReductionMethods
      # @!method min(*axes, axis: nil, keepdims: false, nan: false)
      #   The least element.
      # @!method max(*axes, axis: nil, keepdims: false, nan: false)
      #   The greatest element.
      # @!method argmin(*axes, axis: nil, keepdims: false, nan: false)
      #   The index of the least element.
      # @!method argmax(*axes, axis: nil, keepdims: false, nan: false)
      #   The index of the greatest element.
      # @!method ptp(*axes, axis: nil, keepdims: false, nan: false)
      #   The greatest element minus the least.
      reductions :min, :max, :argmin, :argmax, :ptp

      # The least and the greatest element, with the arguments of {#mean}.
      # @return [Array(Numeric, Numeric), Array(NArray, NArray)]
      def minmax(*axes, **options)
        extremes = %i[min max].map { reduce_to_array(_1, axes, **options) }
        Curium.evaluate(*extremes) if extremes.first.ndim.zero?
        extremes.map(&:extract)
      end

      # The row-major position of the least in the whole array, even along an axis. +argmin+ counts along the axis.
      def min_index(*axes, **options) = compute_reduction(:min_index, [], axes, **options)

      # The row-major position of the greatest in the whole array, even along an axis.
      def max_index(*axes, **options) = compute_reduction(:max_index, [], axes, **options)
    end

    # Sums of numbers that are held as their logarithms, for the integer and float types.
    module LogarithmicSums
      # The logarithm of the sum of exponentials, none of which overflows. It takes axes and options as +sum+ does.
      # @return [Float, NArray]
      def logsumexp(*axes, **options) = compute_reduction(:logsumexp, [], axes, **options)
    end

    # The reductions of the float and complex types.
    module CompensatedSums
      extend ReductionMethods
      # @!method kahan_sum(*axes, axis: nil, keepdims: false, nan: false)
      #   The sum, with compensation for rounding errors.
      reductions :kahan_sum
    end

    # The reductions of Bit.
    module Counts
      # @return [Integer, NArray] the number of ones
      def count_true(*axes, **options) = reduce_named(:sum, axes, **options)
      alias count_1 count_true
      alias count count_true

      # @return [Integer, NArray] the number of zeros
      def count_false(...) = (~view).count_true(...)
      alias count_0 count_false

      # @return [Boolean, Bit] whether every element is 1; false for an empty array, as in Numo
      def all?(*axes, **options) = reduce_bits(:all, axes, **options)

      # @return [Boolean, Bit] whether any element is 1
      def any?(*axes, **options) = reduce_bits(:any, axes, **options)

      # @return [Boolean, Bit] whether no element is 1
      def none?(...) = any?(...).then { _1.is_a?(NArray) ? ~_1 : !_1 }

      private

      def reduce_bits(name, axes, **options)
        keeps_axes = options[:keepdims] || options[:axis] || !axes.empty?
        keeps_axes ? reduce_to_array(name, axes, **options) : reduce_named(name, axes, **options) == 1
      end
    end

    NArray.include(Reductions)
    Numbers.include(Sums, Accumulations)
    Reals.include(Extrema, LogarithmicSums)
    Inexact.include(CompensatedSums)
    Bits.include(Sums, Counts)
  end
end
