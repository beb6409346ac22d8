# frozen_string_literal: true

require_relative "random/distributions"

module Curium
  # Random numbers from streams other than the process's own, which +rand+ and +rand_norm+ use.
  module Random
    # A stream of random numbers, for arrays on one device. Any thread may draw from it.
    class Generator
      include Distributions

      # The names of the engines. Philox runs on every device and fuses with what reads it. The others are cuRAND's, and
      # need a GPU.
      ENGINES = %i[
        philox xorwow mrg32k3a mtgp32 mt19937 sobol32 scrambled_sobol32 sobol64 scrambled_sobol64
      ].freeze

      # @return [Symbol] the name of its engine, one of {ENGINES}
      attr_reader :engine

      # @return [Device] where it makes its arrays
      attr_reader :device

      # A generator with a sequence of its own.
      # @param seed [Integer, nil] its low 64 bits are used; nil takes one from the system, and again after a fork
      # @param engine [Symbol] one of {ENGINES}
      # @param dimensions [Integer] of a Sobol engine's points; if there are several, the last axis of every shape
      # @param device [Device, String, Symbol]
      def initialize(seed: nil, engine: :philox, dimensions: 1, device: Curium.device)
        known = ENGINES.find { _1.name == engine.to_s } or
          raise ArgumentError, "engine #{engine.inspect} is none of #{ENGINES.join(', ')}"
        raise TypeError, "a seed is an Integer or nil, not #{Shown[seed]}" unless seed in Integer | nil

        start(known, Devices.find(device), seed, integer(dimensions))
      end

      # @return [Integer] the seed that was given or chosen, with which a run can be repeated
      def seed
        Call.open do |call|
          call.invoke(:curium_generator_seed, @owner.id, call.output)
          call.output.read_uint64
        end
      end

      # Shuffles.
      # @param source [Integer, NArray, Array]
      # @return [NArray] the integers below a count, or a copy of an array's rows, in a random order
      def permutation(source)
        from_rows(:permutation, source) do |count|
          Call.open { _1.array(:curium_generator_permutation, @owner.id, count) }
        end
      end

      # Draws a sample.
      # @param source [Integer, NArray, Array] a count, for the integers below it; or an array, for its rows
      # @param p [NArray, Array, nil] a weight for each, which need not add up to 1
      # @param replace [Boolean] false takes none of them twice
      # @return [NArray, Numeric] so many of them, chosen at random
      def choice(source, *shape, p: nil, replace: true)
        weights = p && on_device(p)
        from_rows(:choice, source) do |count|
          Call.open do |call|
            call.array(:curium_generator_choice, @owner.id, *packed(shape), count, weights ? Handle.id_of(weights) : 0,
                       replace ? 1 : 0)
          end
        end
      end

      # How far the stream has got. Only Philox tells that, and so only it can be copied or dumped.
      # @return [Hash{Symbol => Integer}] +:seed+ and +:counter+
      def state
        Call.open do |call|
          call.invoke(:curium_generator_state, @owner.id, call.output, call.output + 8)
          %i[seed counter].zip(call.output.read_array_of_uint64(2)).to_h
        end
      end

      # Goes on from the {#state} of any generator, on any device. The keys may be Strings, as they are after JSON.
      def state=(state)
        words = state.transform_keys(&:to_s).values_at("seed", "counter") if state.is_a?(Hash)
        unless words&.all? { _1.is_a?(Integer) && _1.between?(0, (2**64) - 1) }
          raise ArgumentError, "a generator's state has a seed and a counter of 64 bits, but this is #{Shown[state]}"
        end

        Call.open { _1.invoke(:curium_generator_restore, @owner.id, *words) }
      end

      # @return [Hash] the {#state}. As an array is, a generator is loaded onto the current device.
      def marshal_dump = state

      # Becomes the generator that {#marshal_dump} described.
      def marshal_load(state) = resume(state, Curium.device)

      def inspect = "#<#{self.class} #{engine} on #{device}>"

      private

      # A copy gives the same numbers as the original, from a stream of its own.
      def initialize_copy(original) = resume(original.state, original.device)

      def start(engine, device, seed, dimensions)
        @engine = engine
        @device = device
        @owner = Call.open do |call|
          call.object(:curium_generator_new, ENGINES.index(engine), device.index, seed && [seed].pack("Q"), dimensions)
        end
      end

      def resume(state, device)
        start(:philox, device, 0, 1)
        self.state = state
      end

      # The block gets a count, and gives indices below it.
      def from_rows(method, source)
        return yield(integer(source)).extract unless source in NArray | Array

        array = on_device(source)
        raise ArgumentError, "#{method}: the array has no axis to take rows from" if array.ndim.zero?
        if array.device != device
          raise DeviceError, %(#{method}: the array is on #{array.device}; move it with to("#{device}"))
        end

        array.take(yield(array.shape.first), axis: 0)
      end

      def integer(number)
        raise TypeError, "#{Shown[number]} is not an Integer" unless number.is_a?(Integer)

        Values.pack([number]).unpack1("q")
      end
    end
    private_constant :Distributions
  end
end
