#include "ops/derivatives.hpp"

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium::detail {
namespace {

/// Arrays of one shape as matrices, with a row for each line along some axes.
class Rows {
 public:
  Rows(const Array& array, const Dims& axes)
      : group_("grad", array.shape(), axes), moved_(group_.to_rows(array).shape()) {}

  Array of(const Array& array) const {
    return in_shape(group_.to_rows(array), {array.size() / group_.length(), group_.length()});
  }
  Array back(const Array& rows) const { return group_.from_rows(in_shape(rows, moved_)); }

 private:
  AxisGroup group_;
  Dims moved_;
};

Array backwards(const Array& rows) { return rows[{all, reversed}]; }

/// Each element's place gets the one so many further on, or `fill` past the end.
Array ahead(const Array& rows, std::int64_t places, int fill) {
  return pad(rows, {0, 0}, {0, places}, PadMode::Constant, fill)[{all, Range{places}}];
}

/// An exact zero outweighs a product that has overflowed, or a factor that is not used.
Array absorbing_product(const Array& a, const Array& b) {
  return times_partial(where((b == 0) & ~is_finite(a), 0, a), b);
}

Array products_before(const Array& rows) {
  return cumprod(pad(rows, {0, 1}, {0, 0}, PadMode::Constant, 1)[{all, Range{0, -2}}], {.axes = {1}});
}

/// Solves `s[i] = g[i] + x[i + 1] s[i + 1]` by doubling. It never divides, so zeros among the factors do no harm.
Array cumprod_cotangent(const Array& rows, Array sums) {
  Array factors = ahead(rows, 1, 0);
  for (std::int64_t reach = 1; reach < rows.shape()[1]; reach *= 2) {
    sums = sums + absorbing_product(factors, ahead(sums, reach, 0));
    factors = absorbing_product(factors, ahead(factors, reach, 0));
  }
  return absorbing_product(products_before(rows), sums);
}

/// `columns` has a position in its own row for each element.
Array taken_along_rows(const Array& rows, const Array& columns) {
  const EngineGuard guard(engine_of(rows));
  const Array starts = seq({rows.shape()[0], 1}, 0, rows.shape()[1], DType::Int64, rows.device());
  return elements_at(rows.copy(), starts + columns);
}

}  // namespace

Array products_of_others(const Array& array, const Dims& axes) {
  const Rows rows(array, axes);
  const Array factors = rows.of(array.cast(DType::DFloat));
  return rows.back(absorbing_product(products_before(factors), backwards(products_before(backwards(factors)))));
}

Array taped_scan(Reduction reduction, const Array& array, const ScanOptions& options) {
  const Array value = untaped([&] { return scan(reduction, array, options); });
  const Rows rows(array, options.axes);
  const Array terms = options.nan ? where(is_nan(array), reduction == Reduction::Sum ? 0 : 1, array) : array;
  if (reduction == Reduction::Sum) {
    return record(value, terms, [rows](const Array& cotangent) {
      return rows.back(backwards(cumsum(backwards(rows.of(cotangent)), {.axes = {1}})));
    });
  }
  return record(value, terms, [rows, factors = Saved(terms)](const Array& cotangent) {
    return rows.back(
        cumprod_cotangent(rows.of((*factors).cast(DType::DFloat)), rows.of(cotangent.cast(DType::DFloat))));
  });
}

/// The latest of equal elements gets the cotangent.
Array record_running_extreme(const Array& value, const Array& array, const Dims& axes) {
  if (value.size() == 0) return value;
  const Rows rows(array, axes);
  const Array is_new = rows.of((array == value) | (is_nan(array) & is_nan(value)));
  const Array places = seq({is_new.shape()[1]}, 0, 1, DType::Int64, array.device());
  return record_as(value, rows.back(taken_along_rows(rows.of(array), cummax(where(is_new, places, 0), {.axes = {1}}))));
}

Array taped_sort_rows(const Array& rows, std::int64_t length) {
  if (rows.size() == 0) return untaped([&] { return sort_rows(rows, length); });
  const Array matrix = in_shape(rows, {rows.size() / length, length});
  return reshaped_copy(taken_along_rows(matrix, argsort_rows(matrix, length)), rows.shape());
}

}  // namespace curium::detail
