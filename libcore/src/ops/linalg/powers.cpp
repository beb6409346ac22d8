// Powers and exponentials of square matrices.

#include <cmath>
#include <optional>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "ops/linalg/lu.hpp"
#include "ops/linalg/matrices.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

/// `exp(a) - 1`, from the diagonal Padé approximant `p(a) / p(-a)`. The even and odd terms serve for both.
Array pade_excess(const Task& task, const Array& a, int order) {
  const Array unit = identity(a.shape(), a.dtype(), a.device());
  const Array squared = dot(a, a);
  Array even = unit;
  Array odd_over_a = unit * 0.5;
  Array even_power = unit;
  double coefficient = 0.5;
  for (int k = 2; k <= order; ++k) {
    coefficient *= static_cast<double>(order - k + 1) / (k * ((2 * order) - k + 1));
    if (k % 2 == 0) even_power = k == 2 ? squared : dot(even_power, squared);
    Array& terms = k % 2 == 0 ? even : odd_over_a;
    terms = terms + even_power * coefficient;
  }
  const Array odd = dot(a, odd_over_a);
  return Elimination(task, even - odd, a.dtype()).solve(odd * 2);
}

/// Squares `excess + 1` that many times. Each 1 is kept apart for as long as adding it would round its element away.
Array square_repeatedly(Array excess, int times) {
  const Array unit = identity(excess.shape(), excess.dtype(), excess.device());
  Array apart = ones({rows_of(excess)}, excess.dtype(), excess.device());
  for (int i = 0; i < times; ++i) {
    const Array added = where(abs(diagonal(excess.evaluate())) > 0.5, apart, 0).evaluate();
    excess = (excess + unit * added).evaluate();
    apart = (apart - added).evaluate();
    const Array weights = apart + as_column(apart);
    excess = dot(excess, excess) + where(weights == 0, 0, excess * weights);
  }
  return excess + unit * apart;
}

}  // namespace

Array matrix_power(const Array& a, std::int64_t exponent) {
  const Task task =
      untaped([&] { return Task("matrix_power", a, Form::SquareStack); });  // the products have the derivative
  Array base = a.cast(lapack_type(a));
  if (exponent < 0 && is_taped(a)) {
    base = inv(a);
  } else if (exponent < 0) {
    const Elimination elimination(task, a, base.dtype());
    base = elimination.solve(elimination.identity());
  }
  std::optional<Array> result;
  const auto bits = static_cast<std::uint64_t>(exponent);
  for (std::uint64_t left = exponent < 0 ? -bits : bits; left != 0; left /= 2) {
    if (left % 2 == 1) result = result ? dot(*result, base) : base.copy();
    if (left > 1) base = dot(base, base);
  }
  return result ? *result : identity(a.shape(), base.dtype(), a.device());
}

Array expm(const Array& a, int order) {
  const Task task("expm", a, Form::Square);
  if (order < 1 || order > max_pade_order) {
    task.fail<ArgumentError>("the order must be from 1 to {}, not {}", max_pade_order, order);
  }
  const Array matrix = a.cast(lapack_type(a));
  task.require_finite(matrix);
  const auto size = norm(matrix, 1.0).item<double>();
  if (std::isinf(size)) task.fail("the norm of the matrix overflows {}", matrix.dtype());

  // Under a norm of 1, the approximant of order 8 is exact to double precision.
  const int halvings = size < 1 ? 0 : std::ilogb(size) + 1;
  return square_repeatedly(pade_excess(task, matrix * std::ldexp(1.0, -halvings), order), halvings);
}

}  // namespace curium::linalg
