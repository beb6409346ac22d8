# frozen_string_literal: true

# Small arrays then reach every variant of a kernel, and no count depends on a compile in the background.
ENV["CURIUM_KERNELS"] ||= "tuned"

require "curium"
require "minitest/autorun"
require "open3"
require "tmpdir"

# The base of every Ruby test. Curium's classes go by their short names in it.
class CuriumTest < Minitest::Test
  include Curium

  Random = ::Random # Ruby's, which Curium's would hide

  INTEGERS = [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64].freeze
  FLOATS = [HFloat, BFloat, SFloat, DFloat].freeze
  COMPLEXES = [SComplex, DComplex].freeze
  REALS = (INTEGERS + FLOATS).freeze
  NUMBERS = (REALS + COMPLEXES).freeze
  TYPES = [Bit, *NUMBERS].freeze
  NAN = Float::NAN
  INFINITY = Float::INFINITY

  RUBY = File.readlink("/proc/self/exe")
  GPUS = Curium.devices.reject(&:cpu?).freeze
  NO_GPU = "no GPU"

  # Whether each kernel is compiled before it first runs.
  COMPILES_FIRST = %w[compiled tuned].include?(ENV.fetch("CURIUM_KERNELS"))
  # For a program in a new process. Unlike `include Curium`, it leaves each part to be loaded at its first use.
  SHORT_NAMES = "Module.instance_method(:append_features).bind_call(Curium, Object)"

  class << self
    # @param signatures [Boolean] false keeps the test out of signature_pass.rb, whose checker is slow,
    #   holds on to arguments, and refuses undeclared types
    def test(name, signatures: true, &body)
      method_name = "test_#{name.gsub(/\W+/, '_')}"
      raise ArgumentError, "#{self} has two tests named #{name.inspect}" if method_defined?(method_name)

      define_method(method_name, &body) if signatures || !defined?(SignatureChecker)
    end

    # Runs the body with each device as the current one.
    def on_each_device(name, **options, &body)
      on_cpu(name, **options, &body)
      on_gpu(name, **options, &body)
    end

    def on_cpu(name, **options, &body)
      test("#{name} on the cpu", **options) { Curium.with_device("cpu") { instance_exec(&body) } }
    end

    def on_gpu(name, **options, &body)
      test("#{name} on the gpu", **options) do
        require_gpu
        GPUS.each { Curium.with_device(_1) { instance_exec(&body) } }
      end
    end
  end

  def require_gpu
    return if GPUS.any?

    ENV["CURIUM_REQUIRE_GPU"] == "1" ? flunk("CURIUM_REQUIRE_GPU is set, but there is no GPU") : skip(NO_GPU)
  end

  # Compares the class and the elements, with NaN equal to itself.
  def assert_array(type, elements, array)
    assert_instance_of type, array
    assert_equal without_nan(elements), without_nan(array.to_a)
  end

  # Compares flat lists of numbers to within a share of each one's size, or of +floor+ if that is greater.
  def assert_close(expected, actual, tolerance, message = nil, floor: 0)
    assert_equal expected.size, actual.size, message
    wrong = expected.each_index.reject { close?(expected[_1], actual[_1], tolerance, floor) }

    assert_empty wrong.first(3).map { { at: _1, expected: expected[_1], actual: actual[_1] } }, message
  end

  def assert_error(type, message, &)
    assert_match message, assert_raises(type, &).message
  end

  # All of the types on the CPU. A GPU compiles a kernel for each, so it takes a few of every kind and width.
  def spread_of(types)
    Curium.device.cpu? ? types : types & [Bit, Int8, UInt32, Int64, HFloat, SFloat, DFloat, SComplex, DComplex]
  end

  # How much each counter grew during the block.
  def growth
    before = Curium.stats
    yield
    Curium.stats.merge(before) { |_, after, was| after - was }
  end

  # Runs a program in a new process on the current device, and returns what it printed.
  def output_of(program, env = {})
    env = { "CURIUM_DEVICE" => Curium.device.to_s }.merge(env)
    output, errors, status = Open3.capture3(env, RUBY, "-rcurium", "-e", SHORT_NAMES, "-e", program)

    assert_predicate status, :success?, errors
    assert_empty errors
    output
  end

  private

  def close?(expected, actual, tolerance, floor)
    return without_nan(expected) == without_nan(actual) unless expected.finite?

    (expected - actual).abs <= tolerance * [expected.abs, floor].max
  end

  def without_nan(value)
    return value.map { without_nan(_1) } if value.is_a?(Array)

    value.is_a?(Float) && value.nan? ? :nan : value
  end
end

# Says, after Minitest's summary, how many of the skips were for want of a GPU.
class GpuSkipReporter < Minitest::StatisticsReporter
  def report
    count = results.count { _1.skipped? && _1.failure.message == CuriumTest::NO_GPU }
    io.puts "There is no GPU here, so the #{count} tests that need one were skipped." if count.positive?
  end

  def passed? = true
end

def Minitest.plugin_gpu_skips_init(options) = reporter << GpuSkipReporter.new(options[:io])
Minitest.extensions << "gpu_skips"
