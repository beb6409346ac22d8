// Norms and condition numbers. All but those from singular values are expressions, which fuse with their operands.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/lu.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/svd.hpp"
#include "ops/reduce/statistics.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Until the end, every reduction keeps its axes.
Array total(const Array& a, const Dims& axes) { return sum(a, {.axes = axes, .keepdims = true}); }

/// The greatest, or the least for a negative order. It is NaN if any is.
Array extreme(const Array& a, const Dims& axes, double order) {
  return reduce(order < 0 ? Reduction::Min : Reduction::Max, a, {.axes = axes, .keepdims = true, .nan = true});
}

/// No square overflows or underflows: singles are squared as doubles, and doubles are scaled by a power of 2.
Array euclidean(const Array& a, const Dims& axes) {
  const auto squares = [](const Array& x) {
    return is_complex(x.dtype()) ? square(real(x)) + square(imag(x)) : square(x);
  };
  if (real_type(a.dtype()) == DType::SFloat) {
    return root_of_squares(total(squares(a.cast(promote(a.dtype(), DType::DFloat))), axes)).cast(DType::SFloat);
  }
  const Array scale = untaped([&] { return unit_scale(a, axes); });
  return root_of_squares(total(squares(a * scale), axes)) / scale;
}

Array vector_norm(const Array& a, const Dims& axes, double p) {
  if (p == 2) return euclidean(a, axes);
  if (p == 0) return total((a != 0).cast(DType::Int64), axes).cast(real_type(a.dtype()));
  const Array magnitudes = abs(a);
  if (p == 1) return total(magnitudes, axes);
  Array dominant = extreme(magnitudes, axes, p);
  if (std::isinf(p)) return dominant;
  const Array scale = untaped([&] { return where(is_finite(dominant) & (dominant > 0), dominant, 1); });
  return power(with_level_zeros(total(power((p < 1 ? with_level_zeros(magnitudes) : magnitudes) / scale, p), axes)),
               1 / p) *
         scale;
}

/// The singular values of the matrices along two axes, along the last axis.
Array singular_values_along(std::string_view operation, const Array& a, const Dims& axes) {
  Dims order;
  for (std::int64_t axis = 0; std::cmp_less(axis, a.rank()); ++axis) {
    if (axis != axes[0] && axis != axes[1]) order.push_back(axis);
  }
  return singular_values(operation, transpose(a, stacked(order, axes)));
}

Array matrix_norm(std::string_view operation, const Array& a, const Dims& axes, NormOrder order) {
  if (order == NormOrder(NamedNorm::Nuclear)) return total(singular_values_along(operation, a, axes), {-1});
  const double* p = std::get_if<double>(&order);
  if (p == nullptr) return euclidean(a, axes);
  if (std::abs(*p) == 2) return extreme(singular_values_along(operation, a, axes), {-1}, *p);
  const std::size_t summed = std::isinf(*p) ? 1 : 0;
  return extreme(total(abs(a), {axes[summed]}), {axes[1 - summed]}, *p);
}

void check_order(std::string_view operation, NormOrder order, std::size_t axis_count) {
  if (order == NormOrder(NamedNorm::Euclidean)) return;
  const double* p = std::get_if<double>(&order);
  if (p == nullptr && axis_count != 2) {
    fail<ArgumentError>("{}: the Frobenius and nuclear norms are over two axes, not {}", operation, axis_count);
  }
  if (axis_count != 1 && axis_count != 2) {
    fail<ArgumentError>("{}: a norm of order {} is over one axis or two, not {}", operation, *p, axis_count);
  }
  if (p == nullptr) return;
  if (std::isnan(*p)) fail<ArgumentError>("{}: the order is NaN", operation);
  if (axis_count == 2 && std::abs(*p) != 1 && std::abs(*p) != 2 && !std::isinf(*p)) {
    fail<ArgumentError>("{}: a matrix has no norm of order {}; give 1, 2 or infinity, or minus one of those", operation,
                        *p);
  }
}

/// The axes counted from 0, or all of them if none are given.
Dims checked_axes(std::string_view operation, const Dims& given, std::size_t rank) {
  Dims axes;
  for (const std::int64_t each : given) {
    const auto axis = static_cast<std::int64_t>(checked_axis(operation, each, rank));
    if (std::ranges::count(axes, axis) != 0) fail<ArgumentError>("{}: the axes {} repeat", operation, given);
    axes.push_back(axis);
  }
  if (given.empty()) {
    for (std::size_t axis = 0; axis < rank; ++axis) axes.push_back(static_cast<std::int64_t>(axis));
  }
  return axes;
}

Array norm_for(std::string_view operation, const Array& a, NormOrder order, const Dims& given_axes, bool keepdims) {
  const Dims axes = checked_axes(operation, given_axes, a.rank());
  check_order(operation, order, axes.size());
  Dims shape;
  for (std::size_t axis = 0; axis < a.rank(); ++axis) {
    const bool is_reduced = std::ranges::count(axes, axis) != 0;
    if (!is_reduced || keepdims) shape.push_back(is_reduced ? 1 : a.shape()[axis]);
  }
  const Array values = a.cast(lapack_type(a));
  if (a.size() == 0) return zeros(shape, real_type(values.dtype()), a.device());
  if (axes.size() == 2) return reshape(matrix_norm(operation, values, axes, order), shape).copy();
  const double* p = std::get_if<double>(&order);
  return reshape(vector_norm(values, axes, p != nullptr ? *p : 2), shape).copy();
}

}  // namespace

Array norm(const Array& a, NormOrder order, const Dims& axes, bool keepdims) {
  return norm_for("norm", a, order, axes, keepdims);
}

Array cond(const Array& a, NormOrder order) {
  const bool is_spectral = order == NormOrder(2.0) || order == NormOrder(-2.0);
  const Task task("cond", a, is_spectral ? Form::Stack : Form::SquareStack);
  check_order("cond", order, 2);
  if (rows_of(a) == 0 || columns_of(a) == 0) task.fail<ShapeError>("a matrix of shape {} has no elements", a.shape());
  if (is_spectral) {
    const Array s = singular_values("cond", a);
    const Array greatest = squeeze(take_columns(s, 0, 1), {-1});
    const Array least = squeeze(take_columns(s, columns_of(s) - 1, columns_of(s)), {-1});
    return order == NormOrder(2.0) ? where(least == 0, infinity, greatest / least)
                                   : where(least == 0, 0, least / greatest);
  }
  const Elimination elimination(task, a, lapack_type(a));
  const Array is_singular = any_of(diagonal(elimination.factors()) == 0, {.axes = {-1}});
  const Array inverse =
      where(as_column(as_column(is_singular)), 0, elimination.solve_unchecked(elimination.identity()));
  const auto measure = [&](const Array& matrices) { return norm_for("cond", matrices, order, {-2, -1}, false); };
  return where(is_singular, infinity, measure(a) * measure(inverse));
}

}  // namespace curium::linalg
