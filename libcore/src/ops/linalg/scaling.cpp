#include "ops/linalg/scaling.hpp"

#include <cfloat>
#include <cmath>

#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

int max_exponent(DType dtype) { return real_type(dtype) == DType::DFloat ? DBL_MAX_EXP : FLT_MAX_EXP; }

/// Unlike a complex magnitude, it cannot overflow.
Array size_of_parts(const Array& a) { return is_complex(a.dtype()) ? maximum(abs(real(a)), abs(imag(a))) : abs(a); }

Array greatest_exponents(const Array& a, const Dims& axes) {
  return exponent(max(size_of_parts(a), {.axes = axes, .keepdims = true}));
}

Array powers_of_two(const Array& exponents, DType dtype) { return ldexp(1.0, exponents).cast(real_type(dtype)); }

}  // namespace

Scaling Scaling::for_squares(const Task& task, const Array& a, const Dims& axes) {
  if (a.size() == 0 || task.lapack().scales_its_input()) return {};
  // Scaling up loses nothing. Scaling down may lose the least elements, so it goes no further than it must.
  const int limit = max_exponent(a.dtype());
  const Array exponents = greatest_exponents(a, axes);
  const Array shifts =
      where(exponents < -limit / 16, minimum(-exponents, limit - 2), minimum(limit / 4 - exponents, 0));
  return Scaling(powers_of_two(shifts, a.dtype()));
}

Scaling Scaling::for_elimination(const Array& a) {
  const int ceiling = max_exponent(a.dtype()) - digits_of(a.dtype());
  return Scaling(powers_of_two(minimum(ceiling - greatest_exponents(a, {-2}), 0), a.dtype()));
}

Scaling Scaling::for_substitution(const Array& a) {
  if (a.size() == 0) return {};
  const Array pivots = as_row(diagonal(a));
  const Array is_unsafe = is_unsafe_pivot(pivots) & is_finite(pivots);
  if (is_tracing()) refuse_unsafe_pivots(is_unsafe);
  if (is_tracing() || !any_of(is_unsafe).item<bool>()) return {};
  const int shift = digits_of(a.dtype()) + 4;
  return Scaling(powers_of_two(where(is_unsafe, where(size_of_parts(pivots) < 1, shift, -4), 0), a.dtype()));
}

Scaling Scaling::operator*(const Scaling& other) const { return factors_ ? Scaling(other.apply(*factors_)) : other; }

Array Scaling::apply(const Array& matrices) const { return factors_ ? matrices * *factors_ : matrices; }

Array Scaling::undo(const Array& matrices) const { return factors_ ? matrices * reciprocal(*factors_) : matrices; }

Array Scaling::apply_to_rows(const Array& matrices) const {
  return factors_ ? matrices * transposed(*factors_) : matrices;
}

Array Scaling::undo_for_vectors(const Array& vectors) const {
  return factors_ ? vectors * reciprocal(squeeze(*factors_, {-2})) : vectors;
}

Array Scaling::logarithm() const {
  return sum(log(factors_.value()), {.axes = {-2, -1}});  // NOLINT(bugprone-unchecked-optional-access)
}

void refuse_unsafe_pivots(const Array& is_unsafe) {
  check_in_replay(is_unsafe, {ErrorKind::Linalg,
                              "a pivot is near the end of its type's range, which needs steps that cannot be recorded; "
                              "scale the matrix, or solve it outside the block"});
}

Array is_unsafe_pivot(const Array& pivots) {
  const double greatest = std::ldexp(1.0, max_exponent(pivots.dtype()) - 3);
  const Array sizes = size_of_parts(pivots);
  return ~((sizes <= greatest) & (sizes >= 1 / greatest)) & (pivots != 0);
}

}  // namespace curium::detail
