#include "curium/sorting.hpp"

#include "array/view.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

Array sort(const Array& array, const Dims& axes) {
  check_ordered("sort", array.dtype());
  const AxisGroup group("sort", array.shape(), axes);
  const EngineGuard guard(engine_of(array));
  return group.from_rows(sort_rows(group.to_rows(array), group.length()));
}

Array argsort(const Array& array, const Dims& axes) {
  check_ordered("argsort", array.dtype());
  const AxisGroup group("argsort", array.shape(), axes);
  const EngineGuard guard(engine_of(array));
  return group.from_rows(argsort_rows(group.to_rows(array), group.length()));
}

}  // namespace curium
