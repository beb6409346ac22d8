# frozen_string_literal: true

module Curium
  module Random
    # What a Generator draws numbers from. A shape is given as several arguments or as one Array. A parameter is a
    # number, or an array that broadcasts to the shape. With no shape, the result has that of the parameters, and so may
    # be a number.
    module Distributions
      NAMES = %i[uniform normal log_normal integers poisson exponential gamma beta binomial].freeze # by their numbers
      private_constant :NAMES

      # Uniform numbers.
      # @return [NArray, Float] floats from +low+ up to, but without, +high+
      def uniform(*shape, low: 0, high: 1, dtype: DFloat) = draw(:uniform, shape, dtype, low:, high:)

      # @return [NArray, Float] normally distributed numbers
      def normal(*shape, mean: 0, stddev: 1, dtype: DFloat) = draw(:normal, shape, dtype, mean:, stddev:)

      # Log-normal numbers.
      # @return [NArray, Float] numbers whose logarithms are normal, with that mean and standard deviation
      def log_normal(*shape, mean: 0, stddev: 1, dtype: DFloat) = draw(:log_normal, shape, dtype, mean:, stddev:)

      # Exponential numbers.
      # @return [NArray, Float] waiting times, with a mean of +scale+
      def exponential(*shape, scale: 1, dtype: DFloat) = draw(:exponential, shape, dtype, scale:)

      # Gamma-distributed numbers.
      # @param lengths [Array<Integer>] the result's shape
      # @param shape [Numeric, NArray] the distribution's
      # @return [NArray, Float] with a mean of <tt>shape * scale</tt>
      def gamma(*lengths, shape:, scale: 1, dtype: DFloat) = draw(:gamma, lengths, dtype, shape:, scale:)

      # Beta-distributed numbers.
      # @return [NArray, Float] from 0 to 1, with a mean of <tt>a / (a + b)</tt>
      def beta(*shape, a:, b:, dtype: DFloat) = draw(:beta, shape, dtype, a:, b:)

      # Uniform integers.
      # @return [NArray, Integer] from +low+ up to, but without, +high+, each as likely as any other
      def integers(*shape, high:, low: 0, dtype: Int64)
        return draw(:integers, shape, dtype, low:, high:) unless high.eql?(2**64) && dtype == UInt64

        # No curium_value holds that bound.
        lows = [parameter(:low, low)]
        Call.open do |call|
          call.extracted(:curium_generator_integers, @owner.id, ElementType.of(dtype).number, *packed(shape),
                         call.values(lows), nil)
        end
      end

      # Poisson-distributed numbers.
      # @return [NArray, Integer] counts; the type must have room for every one that could come
      def poisson(*shape, mean: 1, dtype: Int64) = draw(:poisson, shape, dtype, mean:)

      # Binomially distributed numbers.
      # @return [NArray, Integer] the successes among +n+ trials, of which each has the probability +p+
      def binomial(*shape, n:, p:, dtype: Int64) = draw(:binomial, shape, dtype, n:, p:)

      private

      def draw(name, shape, dtype, **named)
        given = named.map { |keyword, value| parameter(keyword, value) }
        Call.open do |call|
          call.extracted(:curium_generator_draw, @owner.id, NAMES.index(name), ElementType.of(dtype).number,
                         *packed(shape), call.values(given), given.size)
        end
      end

      def parameter(name, value)
        return value if value in Integer | Float | NArray | TracedNumber
        return on_device(value) if value.is_a?(Array)
        return value.to_f if value.is_a?(Numeric) && value.real?

        raise TypeError, "#{name} must be a real number, not #{value.class}"
      end

      def on_device(rows) = Curium.with_device(device) { NArray.cast(rows) }
      def packed(shape) = shape.flatten(1).then { [Values.pack(_1), _1.size] }
    end
  end
end
