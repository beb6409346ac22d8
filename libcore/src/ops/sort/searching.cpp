#include <cmath>

#include "array/call.hpp"
#include "array/tape.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/sorting.hpp"
#include "device/algorithms.hpp"
#include "device/work.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/comparison.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"

namespace curium {

using namespace detail;

namespace {

/// The two have one type, and neither is empty.
Array search(const Array& sorted, const Array& values, Side side) {
  const DType dtype = sorted.dtype();
  const DType result_type = index_type(sorted.size());
  const SearchPass pass{nullptr, sorted.size(), nullptr, nullptr, values.size(), side == Side::Right};
  const auto run = [=](Invocation& call) {
    call.submit(
        {reads(call.input(0)), reads(call.input(1)), writes(call.output())},
        [=] { return work_of(dtype, result_type, pass); },
        [=](CallContext& context) {
          context.backend.algorithms().search(
              dtype, result_type,
              {context.at(0), pass.length, context.at(1), context.at(2), pass.size, pass.after_equal});
        });
  };
  return call({"searchsorted", run, digest_of(side)}, {dense(sorted), dense(values)},
              {.dtype = result_type, .shape = values.shape(), .bounds = Bounds{0, sorted.size()}});
}

/// With no element between a number and its neighbour, it goes right after or right before those that equal that.
Array search_for_number(const Array& sorted, const Scalar& number, Side side) {
  if (std::isnan(number.as<double>()) && is_integer(sorted.dtype()))
    return full({}, sorted.size(), index_type(sorted.size()), sorted.device());
  const auto [element, side_of_it] = neighbour_of(number, sorted.dtype());
  if (side_of_it != 0) side = side_of_it > 0 ? Side::Right : Side::Left;
  return search(sorted, full({}, element, sorted.dtype(), sorted.device()), side);
}

/// Likewise for each value, unless the elements' type holds them all.
Array search_by_value(const Array& sorted, const Array& values, Side side) {
  if (holds(sorted.dtype(), values.dtype())) return search(sorted, values.cast(sorted.dtype()), side);
  if (const auto common = exact_common_type(sorted.dtype(), values.dtype()))
    return search(sorted.cast(*common), values.cast(*common), side);
  const Array neighbours = neighbours_in(sorted.dtype(), values);
  const Array goes_after = side == Side::Right ? values >= neighbours : values > neighbours;
  const Array positions =
      where(goes_after, search(sorted, neighbours, Side::Right), search(sorted, neighbours, Side::Left));
  return is_float(values.dtype()) ? where(is_nan(values), sorted.size(), positions) : positions;
}

}  // namespace

Array searchsorted(const Array& sorted, const Operand& values, Side side) {
  const Untaped positions_are_constant;
  check_ordered("searchsorted", sorted.dtype());
  if (sorted.rank() != 1)
    fail<DimensionError>("searchsorted: the sorted array has shape {}, not one axis", sorted.shape());
  const Array* const array = values.array();
  check_ordered("searchsorted", array != nullptr ? array->dtype() : promote(sorted.dtype(), *values.scalar()));
  if (array != nullptr) check_same_device("searchsorted", sorted, *array);
  if (sorted.size() == 0 || (array != nullptr && array->size() == 0))
    return zeros(array != nullptr ? array->shape() : Dims(), index_type(sorted.size()), sorted.device());

  const EngineGuard guard(engine_of(sorted));
  if (array == nullptr) return search_for_number(sorted, *values.scalar(), side);
  return search_by_value(sorted, as_compared_with(values, sorted.dtype()), side);
}

}  // namespace curium
