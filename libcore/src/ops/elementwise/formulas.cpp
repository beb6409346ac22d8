// Short formulas over whole arrays.
#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/shape/composing.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// The type of a result in which the operand raises the kind, but not the width.
DType kind_beside(DType dtype, const Operand& operand) {
  return operand.scalar() != nullptr ? promote(dtype, *operand.scalar())
                                     : promote_by_kind(dtype, operand.array()->dtype());
}

/// The type to compute such a result in, so that the operand keeps its value and a half type rounds once.
DType formula_type(DType dtype, const Operand& operand) {
  if (!is_inexact(dtype)) return dtype;
  if (operand.is_traced() && real_type(dtype) != DType::DFloat)
    refuse_in_trace("a traced number in a formula of single or half precision", "write it out with operators");
  const bool needs_doubles =
      operand.is_list() || (operand.scalar() != nullptr && !is_element(*operand.scalar(), dtype));
  const DType wide = promote(dtype, needs_doubles ? DType::DFloat : DType::SFloat);
  return operand.array() != nullptr ? promote(wide, operand.array()->dtype()) : wide;
}

Array narrowed(const Array& result, DType dtype, bool as_number) {
  return as_number && result.rank() == 0 && is_half(dtype) ? result : result.cast(dtype);
}

}  // namespace

Array diff(const Array& array, std::int64_t order, std::int64_t axis) {
  check_numbers("diff", array);
  const std::size_t along = checked_axis("diff", axis, array.rank());
  if (order < 0 || order >= array.shape()[along])
    fail<ShapeError>("diff: order {} does not fit axis {} of shape {}", order, along, array.shape());
  const EngineGuard guard(engine_of(array));
  Array values = array;
  for (std::int64_t done = 0; done < order; ++done)
    values = values[along_axis(along, Range{.first = 1})] - values[along_axis(along, Range{.last = -2})];
  return order == 0 ? array.copy() : values;
}

Array mulsum(const Array& a, const Operand& b, const ReduceOptions& options) {
  check_numbers("mulsum", a);
  const EngineGuard guard(engine_of(a));
  const DType dtype = type_beside(a.dtype(), b);
  const DType wide = formula_type(dtype, b);
  const Array left = a.cast(wide);
  const Array right = cast_operand(b, wide, a.device());
  Array products = left * right;
  if (options.nan && is_inexact(wide)) products = where(is_nan(left) | is_nan(right), 0, products);
  return narrowed(sum(products, {options.axes, options.keepdims}), dtype, options.as_number);
}

Array sum_as(const Array& array, DType dtype, const ReduceOptions& options) {
  if (dtype == DType::Bit) throw TypeError("sum: Bit cannot hold a sum; name a type of numbers");
  const Array sums = sum(array.cast(dtype), options);
  return is_integer(dtype) ? sums.cast(dtype) : sums;
}

Array poly(const Array& x, const std::vector<Operand>& coefficients, bool as_number) {
  check_numbers("poly", x);
  if (coefficients.empty()) return x.copy();
  const EngineGuard guard(engine_of(x));
  DType dtype = x.dtype();
  for (const Operand& coefficient : coefficients) dtype = promote(dtype, kind_beside(x.dtype(), coefficient));
  DType wide = dtype;
  for (const Operand& coefficient : coefficients) wide = promote(wide, formula_type(dtype, coefficient));

  const Array variable = x.cast(wide);
  Array value = cast_operand(coefficients.back(), wide, x.device());
  if (coefficients.size() == 1) value = where(ones(x.shape(), DType::Bit, x.device()), value, 0);
  for (std::size_t power = coefficients.size() - 1; power-- > 0;)
    value = variable * value + cast_operand(coefficients[power], wide, x.device());
  return narrowed(value, dtype, as_number);
}

Array edges_as_compared(const Array& edges, DType dtype) {
  if (edges.dtype() != DType::DFloat || !is_float(dtype))
    fail<TypeError>("edges_as_compared is not defined for {} edges and {} elements", edges.dtype(), dtype);
  if (edges.rank() != 1 || edges.size() < 2) return edges.copy();
  const EngineGuard guard(engine_of(edges));
  const Array widths = pad(diff(edges), {1}, {1}, PadMode::Edge);
  const Array rounded = edges.cast(dtype);
  const Array is_approximate = fraction(ldexp(edges, 40 - exponent(edges))) != 0;
  const Array is_near = abs(rounded - edges) * 16 < minimum(widths[{Range{.first = 1}}], widths[{Range{.last = -2}}]);
  return where(is_approximate & is_near, rounded, edges);
}

}  // namespace curium
