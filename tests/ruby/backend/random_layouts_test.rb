# frozen_string_literal: true

require_relative "../support/beside_the_cpu"

# From 2^20 elements on, a GPU's kernels suit their lengths. Random programs are too small to reach those.
class RandomLayoutsTest < BesideTheCpu
  LENGTHS = [2, 3, 4, 5, 7, 8, 16, 17, 19, 31, 32, 33, 48, 64, 65, 100, 101, 128, 129, 255, 512, 1000, 1025].freeze
  SLICES = [true, true, true, :reverse, 1.., 0..-2, (0..).step(2)].freeze

  on_gpu "large views of random shapes are combined and reduced as on the CPU", signatures: false do
    40.times { assert_random_case(_1) }
  end

  private

  def assert_random_case(seed)
    random = Random.new(seed)
    type = [*WIDTHS_OF_TYPES, UInt8, Int16, Int64].sample(random:)
    assert_as_on_cpu(type, random_shape(random), "seed #{seed}") do |array|
      own = Random.new(seed)
      reduced(combined(random_view(array, own), own), own)
    end
  end

  def random_shape(random)
    lengths = Array.new(random.rand(1..3)) { LENGTHS.sample(random:) }
    lengths.pop while lengths.reduce(:*) > 2**19
    long = (3 << 19) / lengths.reduce(:*)
    [*lengths, random.rand(2).zero? ? long + 1 : ((long / 32) + 1) * 32].shuffle(random:)
  end

  def random_view(array, random)
    array = array[*array.shape.map { SLICES.sample(random:) }] if random.rand(2).zero?
    random.rand(3).zero? ? array.transpose(*Array(0...array.ndim).shuffle(random:)) : array
  end

  def combined(view, random)
    Array.new(random.rand(3)) { view[*Array.new(view.ndim) { [true, 0..0, :reverse].sample(random:) }] }.sum(view)
  end

  def reduced(array, random)
    axis = Array(0...array.ndim).sample(random.rand(1...array.ndim), random:)
    case random.rand(6)
    when 0, 1 then array + 1
    when 2, 3 then array.sum(axis:)
    when 4 then array.max_index(axis:)
    else array - array.max(axis:, keepdims: true)
    end
  end
end
