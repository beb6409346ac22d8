# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class LinalgArgumentsTest < LinalgTestCase
  # Each takes one square matrix. Those that iterate, or need it definite, refuse NaN.
  ITERATIVE = %i[pinv cond matrix_rank svd svdvals orth null_space eig eigvals eigh eigvalsh expm cholesky cho_fact
                 ldl].freeze
  DIRECT = %i[inv det slogdet norm lu lu_fact qr cho_inv].freeze
  WITH_RIGHT_SIDE = %i[solve solve_triangular cho_solve lstsq].freeze

  on_each_device "no argument is overwritten, and no result is a view" do
    a = definite(DFloat, 4).transpose
    b = random(DFloat, 4).evaluate
    before = [a.to_a, b.to_a]
    arrays = results(a, b).grep(NArray)

    assert arrays.all?(&:contiguous?)
    arrays.each { _1.fill(0) unless _1.empty? }

    assert_equal before, [a.to_a, b.to_a]
    arrays.reject(&:empty?).each do |result|
      result.free
      assert_raises(UnallocatedError) { result.to_a }
    end
  end

  on_each_device "results stay as they are when an argument changes" do
    a = definite(DFloat, 4)
    b = random(DFloat, 4)
    expected = results(a, b)
    expected.grep(NArray, &:evaluate)
    found = results(a, b)
    [a, b].each { _1.fill(0) }

    assert_equal expected, found
  end

  on_each_device "views give what their copies give" do
    whole = definite(DFloat, 8)
    [whole.reverse, whole[(1..) % 2, (1..) % 2], whole[[5, 0, 3], [5, 0, 3]]].each do |a|
      b = random(DFloat, 2 * a.shape[0])[(0..) % 2]

      assert_close numbers_in(results(a.dup, b.dup)), numbers_in(results(a, b)), 1e-12, floor: 1
    end
  end

  on_each_device "integers are taken as DFloat, and half types as SFloat" do
    { Bit => DFloat, UInt8 => DFloat, Int64 => DFloat, HFloat => SFloat, BFloat => SFloat }.each do |given, taken|
      assert_array taken, [[1, -1], [0, 1]], Linalg.inv(given[[1, 1], [0, 1]])
    end
    assert_equal results(DFloat[[4, 1], [1, 3]], DFloat[1, 2]), results([[4, 1], [1, 3]], [1, 2])
    assert_array DComplex, [0.5i], Linalg.solve(DFloat[[2]], SComplex[1i])
  end

  on_each_device "NaN and infinity are refused or passed on, and never hang", signatures: false do
    [NAN, INFINITY].product([3, 70]).each do |value, n|
      a = definite(DFloat, n).tap { _1[0, 1] = _1[1, 0] = value }
      ITERATIVE.each do |name|
        assert_error(LinalgError, /the matrix contains NaN or infinity/) do
          Linalg.public_send(name, a)
        end
      end
      assert_error(LinalgError, /lstsq: the matrix contains NaN/) { Linalg.lstsq(a, DFloat.ones(n)) }
      assert [Linalg.det(a), *Linalg.slogdet(a), Linalg.cond(a, 1)].all?(&:nan?)
      assert([Linalg.solve(a, DFloat.ones(n)), Linalg.inv(a), Linalg.lu_fact(a).first].all? { _1.isnan.all? })
      refute_predicate Linalg.qr(a).last.isfinite, :all?
    end
    [[70, 70], [5, 4, 4]].map { DFloat.new(*_1).fill(NAN) }.each { assert_predicate Linalg.inv(_1).isnan, :all? }
    assert_shapes [[70, 70]] * 3, Linalg.lu(DFloat.new(70, 70).fill(NAN))
  end

  on_each_device "a matrix with no rows and no columns" do
    a = DFloat.zeros(0, 0)

    assert_equal [1, [1, 0], 0, 0], %i[det slogdet norm matrix_rank].map { Linalg.public_send(_1, a) }
    (ITERATIVE + DIRECT - %i[cond det slogdet norm matrix_rank]).each do |name|
      assert [Linalg.public_send(name, a)].flatten(1).compact.all?(&:empty?), name
    end
    WITH_RIGHT_SIDE.each { assert_equal [0, 2], [Linalg.public_send(_1, a, DFloat.zeros(0, 2))].flatten(1).first.shape }
    assert_shapes [[0, 0], [0, 0], [0]],
                  [Linalg.lu_inv(*Linalg.lu_fact(a)), Linalg.matrix_power(a, -2), Linalg.eigvalsh(a, a)]
    assert_error(NArray::ShapeError, /cond: a matrix of shape \[0,0\] has no elements/) { Linalg.cond(a) }
  end

  on_each_device "a matrix with one empty side, an empty stack, and no right sides" do
    tall = DFloat.zeros(2, 0)
    eye = DFloat.eye(2)

    assert_equal [eye] * 4,
                 [Linalg.qr(tall)[0], Linalg.svd(tall)[1], Linalg.lu(tall)[0], Linalg.null_space(tall.transpose)]
    assert_shapes [[0, 2], [2, 0], [2, 0]], [Linalg.pinv(tall), Linalg.orth(tall), Linalg.qr(tall, mode: "economic")[0]]
    assert_equal [5, 0], Linalg.lstsq(tall, [1, 2])[1, 2]
    assert_array DFloat, [0, 0], Linalg.lstsq(tall.transpose, DFloat.zeros(0)).first
    { inv: [0, 2, 2], det: [0], cholesky: [0, 2, 2], svdvals: [0, 2] }.each do |name, shape|
      assert_equal shape, Linalg.public_send(name, DFloat.zeros(0, 2, 2)).shape
    end
    assert_shapes [[2, 0]] * 2, [Linalg.solve(eye, tall), Linalg.lstsq(eye, tall).first]
    assert_array DFloat, [0, 0], Linalg.norm(tall, axis: 1)
  end

  on_cpu "wrong shapes are named" do
    (ITERATIVE + DIRECT - %i[norm matrix_rank]).each do |name|
      assert_error(NArray::ShapeError, /: expected a .*matrix.*, but the shape is \[2\]/) do
        Linalg.public_send(name, [1, 2])
      end
    end
    assert_error(NArray::ShapeError, /inv: expected a square matrix or a stack of them, but the shape is \[1,2\]/) do
      Linalg.inv([[1, 2]])
    end
    WITH_RIGHT_SIDE.each do |name|
      assert_error(NArray::ShapeError, /#{name}: .* right side of 2 rows.* \[3\]/) do
        Linalg.public_send(name, DFloat.eye(2), [1, 2, 3])
      end
    end
    assert_error(RangeError, /50000 by 50000 is too large/) { Linalg.det(SFloat.zeros(50_000, 50_000)) }
    %i[qr svd].each do |name|
      assert_error(RangeError, /full factor/) do
        Linalg.public_send(name, SFloat.zeros(50_000, 1))
      end
    end
  end

  on_cpu "wrong keywords are named", signatures: false do
    assert_error(ArgumentError, /cholesky: uplo must be one of "U", "L", not "X"/) { Linalg.cholesky([[1]], uplo: "X") }
    assert_error(ArgumentError, /svd: driver must be one of/) { Linalg.svd([[1]], driver: "qr") }
    assert_error(ArgumentError, /qr: mode must be one of .* not nil/) { Linalg.qr([[1]], mode: nil) }
    assert_error(ArgumentError, /n must be an Integer, not 1.5/) { Linalg.matrix_power([[1]], 1.5) }
    assert_error(RangeError, /does not fit in 64 bits/) { Linalg.matrix_power([[1]], 2**63) }
    assert_error(ArgumentError, /rcond must be a real number, not "x"/) { Linalg.pinv([[1]], rcond: "x") }
    assert_error(ArgumentError, /must be 0 or more, not nan/) { Linalg.orth([[1]], rcond: NAN) }
    assert_error(ArgumentError, /vals_range must be a Range/) { Linalg.eigh([[1]], vals_range: 0) }
    assert_error(TypeError, /solve: expected an array, not nil/) { Linalg.solve([[1]], nil) }
  end

  on_gpu "arrays on two devices are refused, and a Ruby Array follows the other" do
    a = DFloat.eye(2).to("cpu")

    WITH_RIGHT_SIDE.each do |name|
      assert_error(DeviceError, /#{name}: .*to\(/) do
        Linalg.public_send(name, a, DFloat[1, 2])
      end
    end
    assert_predicate Linalg.solve(a, [1, 2]).device, :cpu?
  end

  on_each_device "threads, fibers and streams get the same answer", signatures: false do
    a = invertible(DFloat, 300)
    expected = Linalg.inv(a)
    threads = Array.new(2) { Thread.new { Stream.new(a.device).use { Linalg.inv(a) } } }

    [*threads.map(&:value), Fiber.new { Linalg.inv(a) }.resume].each { assert_equal expected, _1 }
  end

  on_each_device "discarded results are collected", signatures: false do
    assert_equal "done\n", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "4M")
      a = DFloat.eye(200)
      50.times { Linalg.inv(a) }
      puts "done"
    RUBY
  end

  private

  def numbers_in(results) = results.compact.flat_map { _1.is_a?(NArray) ? _1.to_a.flatten : _1 }

  def results(a, b)
    [*(ITERATIVE + DIRECT).map { Linalg.public_send(_1, a) }, *WITH_RIGHT_SIDE.map { Linalg.public_send(_1, a, b) },
     Linalg.matrix_power(a, 1)].flatten(1)
  end
end
