# frozen_string_literal: true

require_relative "../test_helper"

# The base of the tests of Linalg, which check residuals on seeded matrices.
class LinalgTestCase < CuriumTest
  LAPACK_TYPES = [SFloat, DFloat, SComplex, DComplex].freeze
  SIZES = [1, 2, 7, 70].freeze
  SHAPES = [[1, 1], [1, 4], [4, 1], [6, 6], [9, 4], [4, 9], [70, 33], [33, 70]].freeze

  # The body gets the type. These matrices are too many for the signature checker.
  def self.for_each_type(name, &body)
    LAPACK_TYPES.each do |type|
      on_each_device("#{name} in #{type.name.split('::').last}", signatures: false) { instance_exec(type, &body) }
    end
  end

  def setup = @random = Random.new(7)

  def complex?(type) = COMPLEXES.include?(type)
  def real_type(type) = { SComplex => SFloat, DComplex => DFloat }.fetch(type, type)
  def complex_type(type) = { SFloat => SComplex, DFloat => DComplex }.fetch(type, type)
  def transposed(a) = a.swapaxes(-1, -2)
  def adjoint(a) = complex?(a.class) ? transposed(a).conj : transposed(a)

  def random(type, *shape)
    part = -> { @random.rand(-1.0..1.0) }
    type.cast(Array.new(shape.reduce(:*)) do
                complex?(type) ? Complex(part.call, part.call) : part.call
              end).reshape(*shape)
  end

  # Far from singular, though elimination still has to exchange rows.
  def invertible(type, *batch,
                 n)
    (random(type, *batch, n, n) + (type.eye(n).reverse(0) * (3 * Math.sqrt(n)))).evaluate
  end

  def hermitian(type, *batch, n) = random(type, *batch, n, n).then { _1 + adjoint(_1) }.evaluate
  def definite(type, *batch, n) = (hermitian(type, *batch, n) + (type.eye(n) * (4 * n))).evaluate

  # Its singular values that are not 0 are of one magnitude.
  def of_rank(type, rank, m, n) = invertible(type, m)[true, 0...rank].dot(invertible(type, n)[0...rank, true]) / 32

  # NaN in the half that +uplo+ does not name.
  def one_triangle(a, uplo)
    ones = Int32.ones(a.shape.last(2))
    Curium.where((uplo == "U" ? ones.triu : ones.tril).eq(1), a, NAN)
  end

  # The same type and shape, and no element further off than rounding explains. It compares on the host, so that
  # it needs no kernel.
  def assert_near(expected, actual, slack: 30)
    assert_equal [expected.class, expected.shape], [actual.class, actual.shape]
    wanted = expected.to_a.flatten
    tolerance = slack * Math.sqrt(expected.shape.last(2).max) * real_type(expected.class)::EPSILON

    assert wanted.all?(&:finite?), "the expected values are not finite"
    assert_close wanted, actual.to_a.flatten, tolerance, "shape #{actual.shape}", floor: [1, *wanted.map(&:abs)].max
  end

  def assert_orthonormal(columns) = assert_near(columns.class.eye(columns.shape.last), adjoint(columns).dot(columns))
  def assert_shapes(shapes, arrays) = assert_equal(shapes, arrays.map { _1&.shape })
end
