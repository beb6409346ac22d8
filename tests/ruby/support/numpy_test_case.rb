# frozen_string_literal: true

require "json"
require_relative "../test_helper"

# The base of the tests that hold a result to NumPy's, which one Python process computes as they run.
class NumPyTestCase < CuriumTest
  DTYPES = { Bit => "bool", HFloat => "float16", SFloat => "float32", DFloat => "float64", SComplex => "complex64",
             DComplex => "complex128", **INTEGERS.to_h { [_1, _1.name[/\w+\z/].downcase] } }.freeze
  TOLERANCES = { HFloat => 2e-3, BFloat => 2e-2, SFloat => 1e-5, SComplex => 1e-5, DFloat => 1e-13,
                 DComplex => 1e-13 }.freeze

  # Debian's SciPy belongs to the system's Python, which may not be the first on PATH.
  def self.server
    @server ||= begin
      python = %w[python3 /usr/bin/python3].find { system(_1, "-c", "import scipy", err: File::NULL) }
      IO.popen([python || raise("Python has no SciPy"), "-B", "-W", "ignore", "#{__dir__}/numpy_server.py"], "r+")
    end
  end

  # @param code [String] an expression in Python, over +np+, +scipy+ and the names
  # @param actual [NArray, Numeric, Array] integers must be equal, and floats close for their type
  def assert_as_numpy(code, actual, tolerance: nil, **names)
    shown = names.map { |name, value| "#{name}: #{value.is_a?(NArray) ? [value.class, value.shape] : value.inspect}" }
    assert_result(numpy(code, names), actual, tolerance, "#{code} with #{shown.join(', ')}")
  end

  # @return [NArray] small numbers with ties, which every type holds exactly
  def numbers(type, *shape, seed: 1)
    random = Curium::Random::Generator.new(seed:)
    whole = -> { random.integers([1, *shape], low: type.name.include?("UInt") ? 0 : -6, high: 7).reshape(shape) }
    return whole.call > 0 if type == Bit
    return type.cast(whole.call).evaluate if INTEGERS.include?(type)

    type.cast(COMPLEXES.include?(type) ? (whole.call * 0.25) + (whole.call * 0.5i) : whole.call * 0.25).evaluate
  end

  # @return [Array<NArray>] the array, and views with its elements that lie in other orders
  def layouts_of(array)
    return [array] if array.ndim.zero? || array.empty?

    backwards = Array(0...array.shape.first).reverse
    [array, array.transpose.dup.evaluate.transpose, array.reverse.dup.evaluate.reverse,
     array.repeat(2, axis: -1).evaluate[false, (1..).step(2)], array.reverse(0).dup.evaluate[backwards, false]]
  end

  # Yields an array of each type, and views of one in each layout.
  def each_sample(types, &)
    [*spread_of(types).map { numbers(_1, 2, 3, 4) }, *layouts_of(numbers(types.last, 2, 3, 4)).drop(1)].each(&)
  end

  private

  def numpy(code, names)
    server = NumPyTestCase.server
    server.puts JSON.generate({ code:, names: names.transform_values { encoded(_1) } }, allow_nan: true)
    reply = JSON.parse(server.gets, allow_nan: true)
    reply.fetch("result") { flunk "#{code}: #{reply['error']}" }
  end

  def encoded(value)
    return value unless value.is_a?(NArray)

    array = value.is_a?(BFloat) ? value.cast_to(SFloat) : value
    elements = array.is_a?(Bit) ? array.cast_to(UInt8) : array
    bytes = array.empty? ? "" : elements.to_binary
    { dtype: DTYPES.fetch(array.class), shape: array.shape, bytes: bytes.unpack1("H*") }
  end

  def assert_result(expected, actual, tolerance, message)
    if expected.is_a?(Array)
      assert_equal expected.size, actual.size, message
      return expected.zip(actual) { |each, own| assert_result(each, own, tolerance, message) }
    end

    assert_equal expected["shape"], actual.is_a?(NArray) ? actual.shape : [], message
    wanted = expected["parts"].transpose.map { _1.size == 2 ? Complex(*_1) : _1.first }
    tolerance ||= TOLERANCES.fetch(actual.class) { (actual in Float | Complex) ? TOLERANCES[DFloat] : 0 }
    assert_close wanted, actual.is_a?(NArray) ? actual.to_a.flatten : [actual], tolerance, message, floor: 1
  end
end
