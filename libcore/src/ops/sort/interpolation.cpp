#include <cfloat>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/elementwise/point_between.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/shape/composing.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

namespace {

void check_points(const Array& x, const Array& xp, const Array& fp) {
  check_ordered("interp", x.dtype());
  check_ordered("interp", xp.dtype());
  check_same_device("interp", x, xp);
  check_same_device("interp", x, fp);
  if (xp.rank() != 1 || xp.shape() != fp.shape() || xp.size() == 0)
    fail<ShapeError>("interp: xp and fp have shapes {} and {}, not one axis of one length, of 1 or more", xp.shape(),
                     fp.shape());
}

Array value_past_end(const std::optional<Operand>& given, const Array& end) {
  if (!given) return end;
  if (given->array() != nullptr && given->array()->rank() > 0)
    fail<ShapeError>("interp: left and right must be numbers, not of shape {}", given->array()->shape());
  return cast_operand(*given, end.dtype(), end.device());
}

}  // namespace

Array interp(const Array& x, const Array& xp, const Array& fp, const std::optional<Operand>& left,
             const std::optional<Operand>& right) {
  check_points(x, xp, fp);
  const DType dtype = promote(promote(inexact_type(x.dtype()), inexact_type(xp.dtype())), inexact_type(fp.dtype()));
  const DType working = wide_type(dtype);
  const EngineGuard guard(engine_of(x));
  const Array at = x.cast(real_type(working));
  const Array knots = xp.cast(real_type(working)).copy();
  const Array values = fp.cast(working).copy();
  const std::int64_t last = xp.size() - 1;
  const Array before = value_past_end(left, values[{0}]);
  const Array after = value_past_end(right, values[{last}]);
  if (last > 0) {
    refuse_any(~(knots[{Range{0, -2}}] <= knots[{Range{1, -1}}]), ErrorKind::Argument,
               "interp: xp must ascend, and have no NaN; sort the points by it first");
  }

  const Array upper = minimum(maximum(searchsorted(knots, at, Side::Right), 1), last);
  const Array lower = maximum(upper - 1, 0);
  const Array x0 = elements_at(knots, lower);
  const Array x1 = elements_at(knots, upper);
  const Array f0 = elements_at(values, lower);
  const Array f1 = elements_at(values, upper);
  const Array slope = (f1 - f0) / (x1 - x0);
  // Drawn from the knot that it hits, if any, the line has that knot's very value.
  const Array from = where(at == x1, x1, x0);
  const Array base = where(at == x1, f1, f0);
  const Array line = slope * (at - from) + base;

  // Between finite points, the slope may leave the range of the type where the result does not.
  const Array share = (at * 0.5 - x0 * 0.5) / (x1 * 0.5 - x0 * 0.5);
  const double least_normal = real_type(working) == DType::SFloat ? FLT_MIN : DBL_MIN;
  const Array is_lost = (~is_finite(line) | ((abs(slope) < least_normal) & (f0 != f1))) & (at != from) & is_finite(x0) &
                        is_finite(x1) & is_finite(f0) & is_finite(f1);

  // Where an infinity makes the line NaN, a knot keeps its value, and the line is drawn from its other end.
  const Array mended = where((at == from) | ((f0 == f1) & ~is_nan(at)), base, slope * (at - x1) + f1);
  const Array inside = where(is_lost, point_between(f0, f1, share), where(is_nan(line), mended, line));
  return where(at < x0, before, where(at > x1, after, inside)).cast(dtype);
}

}  // namespace curium
