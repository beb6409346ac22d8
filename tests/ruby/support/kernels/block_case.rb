# frozen_string_literal: true

require_relative "random_block"

# A block's source, and what Ruby itself gives for it at some points. It needs no C library, so any Ruby can load it.
class BlockCase
  TYPES = %i[Int64 Int64 DFloat DFloat].freeze
  POINTS = Random.new(1).then do |random|
    special = [[0, 0, 0.0, 0.0], [1, -1, -0.0, 1.0], [-7, 2, 2.5, -0.5], [3, 3, -2.5, 2.0], [8, 0, 0.125, 0.0]]
    special + Array.new(145) { [-40..40, -40..40, -9.0..9.0, -9.0..9.0].map { |range| random.rand(range) } }
  end.freeze

  # What the blocks can see.
  class Surroundings
    LIMIT = 12
    TABLE = [1.5, -2, 4.0].freeze
    SQUARES = Array.new(20) { _1 * _1 }.freeze
    POINT = Struct.new(:left, :right).new(2, 0.5)
    RECORD = RUBY_VERSION >= "3.2" ? Data.define(:left, :right).new(2, 0.5) : POINT
    OPTIONS = { step: 3 }.freeze
    NAMED = { "rate" => 0.25 }.freeze

    # An object with state.
    class Settings
      attr_reader :gain

      def initialize(gain)
        @gain = gain
      end

      def amplify(value) = (value * @gain) + LIMIT
    end
    SETTINGS = Settings.new(1.5)

    # A module with a function.
    module Geometry
      def self.area(radius) = Math::PI * radius * radius
    end

    def block_for(source)
      scope = binding
      variables = { offset: 4, scale: 0.75, twice: ->(value) { value + value } }
      variables.each { |name, value| scope.local_variable_set(name, value) }
      scope.eval(source, "block.rb")
    end

    private

    def smooth(value, power: 2) = value.abs < 1 ? power_of(value, power) : value

    def power_of(base, count) = count.zero? ? 1 : base * power_of(base, count - 1)

    def first_factor(number)
      (2..number).each { return _1 if (number % _1).zero? }
      number
    end

    def with_each_digit(number)
      total = 0
      while number.positive?
        number, digit = number.divmod(10)
        total += yield digit
      end
      total
    end
  end

  def self.idioms
    File.readlines("#{__dir__}/idioms.txt", chomp: true).grep_v(/\A#/).map do |line|
      new("proc { |a, b, x, y| #{line.delete_prefix('~')} }", exact: !line.start_with?("~"))
    end
  end

  def self.random(seed) = new(RandomBlock.new(seed).source)

  # @return [Array] for each of POINTS, the block's values as an Array, or the class of its error
  attr_reader :outcomes

  attr_reader :source

  def initialize(source, exact: true)
    @source = source
    @exact = exact
    own = block
    @outcomes = POINTS.map do |point|
      [own.call(*point)].flatten(1)
    rescue StandardError => e
      e.class
    end
  end

  def exact? = @exact

  def block = Surroundings.new.block_for(source)
end
