# frozen_string_literal: true

module ArrayFire
  # Random arrays of doubles. An instance is an engine: a stream of Philox numbers, whatever type it is given.
  class Random
    TYPES = %w[PHILOX_4X32_10 THREEFRY_2X32_16 MERSENNE_GP11213].map { "AF_RANDOM_ENGINE_#{_1}" }.freeze
    private_constant :TYPES

    # Its type, its seed, and its place in the stream on each device.
    State = Struct.new(:type, :seed, :generators)
    private_constant :State

    class << self
      # @param type [Symbol] :AF_RANDOM_ENGINE_DEFAULT, _PHILOX, _THREEFRY or _MERSENNE, or the full name of one
      # @return [Random] an engine
      def create_random_engine(type, seed) = new(type, seed)

      # @return [Af_Array] from 0 up to, but without, 1
      def random_uniform(ndims, dims, engine) = draw(:uniform, ndims, dims, engine)

      # @return [Af_Array] standard normal numbers
      def random_normal(ndims, dims, engine) = draw(:normal, ndims, dims, engine)

      def random_engine_get_type(engine) = state_of(engine).type
      def random_engine_get_seed(engine) = state_of(engine).seed

      # @return [true]
      def random_engine_set_type(engine, type)
        prefix = type == :AF_RANDOM_ENGINE_DEFAULT ? TYPES.first : type.to_s
        state_of(engine).type = TYPES.find { [_1, _1[/\A\w+?ENGINE_[A-Z]+/]].include?(prefix) } or
          raise ArgumentError, "the engine type #{type.inspect} is none of #{TYPES.join(', ')}"
        true
      end

      # Starts the engine's stream again.
      # @return [true]
      def random_engine_set_seed(engine, seed)
        raise TypeError, "a seed is an Integer, not #{seed.inspect[0, 80]}" unless seed.is_a?(Integer)

        state_of(engine).tap { _1.seed = seed }.generators.clear
        true
      end

      # The garbage collector releases engines, so these two only check theirs.
      def retain_random_engine(engine) = state_of(engine).then { engine }
      def release_random_engine(engine) = state_of(engine).then { true }

      # These use the default engine, whose seed starts as 0, as in ArrayFire.
      def randu(ndims, dims) = random_uniform(ndims, dims, @default)
      def randn(ndims, dims) = random_normal(ndims, dims, @default)

      # rubocop:disable Naming/AccessorMethodName -- these are arrayfire-rb's names
      def get_default_random_engine = @default
      def set_default_random_engine_type(type) = random_engine_set_type(@default, type)
      def get_seed = random_engine_get_seed(@default)
      def set_seed(seed) = random_engine_set_seed(@default, seed)
      # rubocop:enable Naming/AccessorMethodName

      private

      def state_of(engine)
        raise TypeError, "expected a random engine, not #{engine.inspect[0, 80]}" unless engine.is_a?(Random)

        engine.instance_variable_get(:@state)
      end

      def draw(distribution, ndims, dims, engine)
        state = state_of(engine)
        grid = Grid.build(ndims, dims) do |shape|
          generator = state.generators[Curium.device] ||= Curium::Random::Generator.new(seed: state.seed)
          generator.public_send(distribution, *shape)
        end
        Grid.wrap(grid)
      end
    end

    def initialize(type = :AF_RANDOM_ENGINE_DEFAULT, seed = 0)
      @state = State.new(nil, nil, {})
      Random.random_engine_set_type(self, type)
      Random.random_engine_set_seed(self, seed)
    end

    @default = new
  end
end
