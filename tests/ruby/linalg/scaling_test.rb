# frozen_string_literal: true

require_relative "../test_helper"

# Matrices whose elements or pivots lie near the ends of their type's range.
class ScalingTest < CuriumTest
  TINY = { DFloat => 1e-310, SFloat => 2.0**-140, DComplex => 1e-310, SComplex => 2.0**-140 }.freeze

  on_each_device "a subnormal pivot" do
    TINY.each do |type, tiny|
      a = type[[tiny, 0], [0, 1]]
      b = type[2 * tiny, 3]

      assert_close [tiny, Math.log(tiny)], [Linalg.det(a), Linalg.slogdet(a).last], 1e-5
      assert_close [tiny, 1, tiny], Linalg.det(type[a, type.eye(2), a.reverse]).to_a, 1e-5
      solutions = %w[N T].map { Linalg.lu_solve(*Linalg.lu_fact(a), b, trans: _1) }
      solutions.push(Linalg.solve(a, b), Linalg.solve_triangular(a, b))

      solutions.each { assert_close [2, 3], _1.to_a, 1e-6 }
      assert_equal a, Linalg.ldl(a, uplo: "L")[1]
    end
  end

  on_each_device "the factors of a kernel matrix whose pivots underflow" do
    points = DFloat.new(60).seq
    [NMath.exp(-((points[true, :new] - (1.5 * points))**2) / 8).cast_to(SFloat),
     SFloat.new(7, 4).rand * (2.0**-130)].each do |a|
      p, l, u = Linalg.lu(a).map { _1.cast_to(DFloat) }

      assert_operator (p.dot(l).dot(u) - a).abs.max(nan: true), :<=, 1e-4 * a.max
    end
  end

  on_each_device "elimination that would overflow" do
    a = DFloat[[1e308, 1e308], [-1e308, 1e308]]

    assert_close [1, (2 * Math.log(1e308)) + Math.log(2)], Linalg.slogdet(a), 1e-14
    assert_close [0.5, 0.5], Linalg.solve(a, DFloat[1e308, 0]).to_a, 1e-14
  end

  on_each_device "singular values, eigenvalues and QR of tiny and huge matrices" do
    { SFloat => [1e-30, 1e30], DFloat => [1e-300, 1e300] }.each do |type, scales|
      scales.each do |scale|
        a = ((DFloat.ones(80, 80) + (2 * DFloat.eye(80))) * scale).cast_to(type)
        least = [Linalg.svd(a).first.min, Linalg.svdvals(a).min, Linalg.eigvalsh(a).min, Linalg.eigvals(a).real.min]

        assert_close [2 * scale] * 4, least, 2e-4
        assert_close [Math.sqrt(88) * scale, Math.sqrt(3 * scale)],
                     [Linalg.qr(a).last[0, 0].abs, Linalg.cholesky(a)[0, 0]], 1e-5
      end
    end
  end

  on_cpu "complex routines read nothing past their matrices", signatures: false do
    assert_equal "[512, 512]", output_of(<<~RUBY)
      a = DComplex.new(512, 512).rand.evaluate
      print Thread.new { [Linalg.svdvals(a).size, a.dot(a[true, -1]).size] }.value
    RUBY
  end
end
