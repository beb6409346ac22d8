#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/comparison.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

namespace {

/// Comparing with each of so few fuses, where a sort and a search would each store their result.
constexpr std::int64_t most_compared_candidates = 8;

}  // namespace

Array isin(const Array& array, const Operand& candidates) {
  const Untaped masks_are_constant;
  check_ordered("isin", sortable_type(array.dtype()));
  if (candidates.array() == nullptr || candidates.is_traced()) return array == candidates;
  check_ordered("isin", sortable_type(candidates.array()->dtype()));
  check_same_device("isin", array, *candidates.array());

  const EngineGuard guard(engine_of(array));
  const Array listed = flatten(as_compared_with(candidates, array.dtype()));
  if (listed.size() <= most_compared_candidates) {
    Array found = zeros(array.shape(), DType::Bit, array.device());
    for (std::int64_t index = 0; index < listed.size(); ++index) found = found | (array == listed[{index}]);
    return found;
  }
  const Array sorted = sort(listed.cast(sortable_type(listed.dtype())));
  const Array places = searchsorted(sorted, array.cast(sortable_type(array.dtype())));
  return elements_at(sorted, minimum(places, sorted.size() - 1)) == array;
}

}  // namespace curium
