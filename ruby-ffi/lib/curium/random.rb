# frozen_string_literal: true

module Curium
  # Random numbers from streams other than the process's own, which +rand+ and +rand_norm+ use.
  module Random
    # A stream of random numbers, for arrays on one device. Any thread may draw from it. A shape is given as several
    # arguments or as one Array; with none, the result is a number.
    class Generator
      # Philox runs on every device and fuses with what reads it. The others are cuRAND's, and need a GPU.
      ENGINES = %i[
        philox xorwow mrg32k3a mtgp32 mt19937 sobol32 scrambled_sobol32 sobol64 scrambled_sobol64
      ].freeze

      # @return [Symbol]
      attr_reader :engine
      # @return [Device]
      attr_reader :device

      # @param seed [Integer, nil] its low 64 bits are used; nil takes one from the system, and again after a fork
      # @param engine [Symbol] one of {ENGINES}
      # @param dimensions [Integer] of a Sobol engine's points; if there are several, the last axis of every shape
      # @param device [Device, String, Symbol]
      def initialize(seed: nil, engine: :philox, dimensions: 1, device: Curium.device)
        number = ENGINES.index { _1.name == engine.to_s } or
          raise ArgumentError, "engine #{engine.inspect} is none of #{ENGINES.join(', ')}"
        raise TypeError, "a seed is an Integer or nil, not #{Shown[seed]}" unless seed in Integer | nil

        @engine = ENGINES[number]
        @device = Devices.find(device)
        @owner = Call.open do |call|
          call.object(:curium_generator_new, number, @device.index, seed && [seed].pack("Q"), integer(dimensions))
        end
      end

      # @return [Integer] the one that was given, or else the one that was chosen, with which a run can be repeated
      def seed
        Call.open do |call|
          call.invoke(:curium_generator_seed, @owner.id, call.output)
          call.output.read_uint64
        end
      end

      # @return [NArray, Float] floats from +low+ up to, but without, +high+
      def uniform(*shape, low: 0, high: 1, dtype: DFloat)
        draw(:curium_generator_uniform, shape, dtype) { reals(low:, high:) }
      end

      # @return [NArray, Float]
      def normal(*shape, mean: 0, stddev: 1, dtype: DFloat)
        draw(:curium_generator_normal, shape, dtype) { reals(mean:, stddev:) }
      end

      # @return [NArray, Float] numbers whose logarithms are normal, with that mean and standard deviation
      def log_normal(*shape, mean: 0, stddev: 1, dtype: DFloat)
        draw(:curium_generator_log_normal, shape, dtype) { reals(mean:, stddev:) }
      end

      # @return [NArray, Integer] from +low+ up to, but without, +high+, each as likely as any other
      def integers(*shape, high:, low: 0, dtype: Int64)
        reals(low:, high:)
        draw(:curium_generator_integers, shape, dtype) do |call|
          next [call.values([low]), nil] if high == 2**64 && dtype == UInt64 # no curium_value holds that

          call.values([low, high]).then { [_1, _1 + Values::SIZE] }
        end
      end

      # @return [NArray, Integer] counts; the type must have room for every one that could come
      def poisson(*shape, mean: 1, dtype: Int64) = draw(:curium_generator_poisson, shape, dtype) { reals(mean:) }

      # @param source [Integer, NArray, Array]
      # @return [NArray] the integers below a count, or a copy of an array's rows, in a random order
      def permutation(source)
        return shuffled(Curium.with_device(device) { NArray.cast(source) }) if source in NArray | Array

        Call.open { |call| call.array(:curium_generator_permutation, @owner.id, integer(source)) }
      end

      def inspect = "#<#{self.class} #{engine} on #{device}>"

      private

      # A copy would share the stream, which +dup+ should not do.
      def initialize_copy(_original) = raise(TypeError, "cannot copy a Generator; make another with the same seed")

      def draw(function, shape, dtype)
        shape = shape.flatten(1)
        Call.open do |call|
          call.array(function, @owner.id, ElementType.of(dtype).number, Values.pack(shape), shape.size, *yield(call))
        end.extract
      end

      def shuffled(array)
        raise ArgumentError, "permutation: the array has no axis to shuffle" if array.ndim.zero?
        if array.device != device
          raise DeviceError, %(permutation: the array is on #{array.device}; move it with to("#{device}"))
        end

        array[permutation(array.shape.first), false].dup
      end

      def reals(**numbers)
        numbers.map do |name, number|
          next number.to_f if number.is_a?(Numeric) && number.real?

          raise TypeError, "#{name} must be a real number, not #{number.class}"
        end
      end

      def integer(number)
        raise TypeError, "#{Shown[number]} is not an Integer" unless number.is_a?(Integer)

        Values.pack([number]).unpack1("q")
      end
    end
  end
end
