// Taking parts out of an axis, and putting parts in.
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/composing.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

Array indices_other_than(const Array& indices, std::int64_t length) {
  const Array stays = ones({length}, DType::Bit, indices.device());
  stays[{indices}].assign(0);
  return nonzero(stays);
}

}  // namespace

Array erase(const Array& array, const Array& indices, std::int64_t axis) {
  const std::size_t along = checked_axis("delete", axis, array.rank());
  check_same_device("delete", array, indices);
  const EngineGuard guard(engine_of(array));
  return array[along_axis(along, indices_other_than(indices, array.shape()[along]))].copy();
}

Array insert(const Array& array, const Array& indices, const Array& values, std::int64_t axis, DType dtype) {
  const std::size_t along = checked_axis("insert", axis, array.rank());
  check_same_device("insert", array, indices);
  const EngineGuard guard(engine_of(array));
  if (is_float(indices.dtype()) && any_of(~is_finite(indices)).item<bool>())
    throw IndexError("insert: NaN and infinity are no indices");

  // Each insertion moves the later ones up by one.
  const Array given = flatten(indices).cast(DType::Int64);
  const std::int64_t count = values.shape()[checked_axis("insert", static_cast<std::int64_t>(along), values.rank())];
  const Array places =
      given + (given.size() == 1 ? seq({count}, 0, 1, DType::Int64, array.device()) : argsort(argsort(given)));
  Dims shape = array.shape();
  shape[along] += places.size();
  Array result(shape, dtype, array.device());
  result[along_axis(along, indices_other_than(places, shape[along]))].assign(array);
  result[along_axis(along, places)].assign(values);
  return result;
}

}  // namespace curium
