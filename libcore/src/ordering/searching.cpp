#include "array/dense.hpp"
#include "backend/algorithms.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/sorting.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"
#include "ordering/sorted_rows.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// A number takes the type of floats, as it does in a comparison. Beside integers it keeps its value.
Array as_array(const Operand& values, const Array& sorted) {
  if (values.array() != nullptr) return *values.array();
  const Scalar& number = *values.scalar();
  DType dtype = promote(sorted.dtype(), number);
  if (is_integer(dtype)) dtype = number.as<double>() < 0 ? DType::Int64 : DType::UInt64;
  return full({}, number, dtype, sorted.device());
}

/// The two have one type, and neither is empty.
Array search(const Array& sorted, const Array& values, Side side) {
  Engine& engine = engine_of(sorted);
  const Dense elements(sorted);
  const Dense sought(values);
  const NodePtr positions = allocate_node(engine, index_type(sorted.size()), values.shape());
  engine.backend().algorithms().search(
      sorted.dtype(), positions->dtype,
      {elements.data(), sorted.size(), sought.data(), positions->block.data(), values.size(), side == Side::Right});
  return array_of(positions);
}

/// No type holds both Int64 and UInt64, so the values take the elements' type, and those that it cannot
/// hold go to one end.
Array search_integers(const Array& sorted, const Array& values, Side side) {
  const Array converted = values.cast(sorted.dtype());
  const Array fits = (converted.cast(values.dtype()) == values) & ((converted < 0) == (values < 0));
  const Array positions = search(sorted, converted, side);
  return where(fits, positions, where(values < 0, 0, sorted.size()).cast(positions.dtype()));
}

}  // namespace

Array searchsorted(const Array& sorted, const Operand& values, Side side) {
  check_ordered("searchsorted", sorted.dtype());
  if (sorted.rank() != 1)
    fail<DimensionError>("searchsorted: the sorted array has shape {}, not one axis", sorted.shape());
  const Array sought = as_array(values, sorted);
  check_ordered("searchsorted", sought.dtype());
  check_same_device("searchsorted", sorted, sought);
  if (sorted.size() == 0 || sought.size() == 0)
    return zeros(sought.shape(), index_type(sorted.size()), sorted.device());

  const Entry entry(engine_of(sorted));
  if (sorted.dtype() == sought.dtype()) return search(sorted, sought, side);
  if (is_integer(sorted.dtype()) && is_integer(sought.dtype())) return search_integers(sorted, sought, side);
  return search(sorted.cast(DType::DFloat), sought.cast(DType::DFloat), side);
}

}  // namespace curium
