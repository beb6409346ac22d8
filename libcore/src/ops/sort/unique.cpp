#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/selection.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

namespace {

/// Sorting more than this outlasts a short wait, and a retry after it would sort again.
constexpr std::int64_t long_sort = std::int64_t{1} << 20;

Array counting(const Array& array) { return seq(array.shape(), 0, 1, DType::Int64, array.device()); }

/// The positions in sorted elements at which a new value starts.
Array run_starts(const Array& sorted) {
  const Array position = counting(sorted);
  const Array previous = elements_at(sorted, maximum(position - 1, 0));
  const Array differs = is_float(sorted.dtype()) ? (sorted != previous) & ~is_nan(previous) : sorted != previous;
  return nonzero(differs | (position == 0));
}

Array run_lengths(const Array& starts, std::int64_t size) {
  const Array next = counting(starts) + 1;
  return where(next < starts.size(), elements_at(starts, minimum(next, starts.size() - 1)), size) - starts;
}

}  // namespace

Unique unique(const Array& array, const UniqueOptions& options) {
  check_ordered("unique", array.dtype());
  refuse_derivative("unique", array);
  constexpr double steps_per_element = 128;
  if (engine_of(array).capabilities.has_host_memory) expect_long_passes(steps_per_element * array.size());
  if (array.size() > long_sort) before_blocking();
  const EngineGuard guard(engine_of(array));

  const Array elements = options.first_positions && (array.is_view() || !array.is_contiguous()) ? array.copy() : array;
  const std::optional<Array> order = options.first_positions ? std::optional(argsort(elements)) : std::nullopt;
  const Array sorted = order ? elements_at(elements, *order).evaluate() : sort(elements);
  const Array starts = run_starts(sorted);

  // Each is stored now, or it would keep a much larger array alive.
  Unique result{elements_at(sorted, starts).evaluate(), std::nullopt, std::nullopt, std::nullopt};
  if (order) result.first_positions = elements_at(*order, starts).evaluate();
  if (options.inverse) result.inverse = searchsorted(result.values, elements);
  if (options.counts) result.counts = run_lengths(starts, array.size());
  return result;
}

}  // namespace curium
