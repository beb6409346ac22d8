// Sorts, scans, searches and counts.

#include "curium/counting.hpp"
#include "curium/scans.hpp"
#include "curium/selection.hpp"
#include "curium/sorting.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

std::optional<Array> weights_at(curium_array handle) {
  return handle == 0 ? std::nullopt : std::optional(array_at(handle));
}

}  // namespace

curium_status curium_sort(curium_array array, const int64_t* axes, int32_t count, curium_array* result,
                          curium_call* call) {
  return give_handle(result, call, [&] { return sort(array_at(array), dims_from(axes, count, "axes")); });
}

curium_status curium_argsort(curium_array array, const int64_t* axes, int32_t count, curium_array* result,
                             curium_call* call) {
  return give_handle(result, call, [&] { return argsort(array_at(array), dims_from(axes, count, "axes")); });
}

curium_status curium_scan(curium_reduction reduction, curium_array array, const int64_t* axes, int32_t count,
                          int32_t flags, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    if ((flags & ~CURIUM_NAN) != 0) reject_value(flags, "set of a scan's flags");
    return scan(reduction_from(reduction), array_at(array), {dims_from(axes, count, "axes"), flags == CURIUM_NAN});
  });
}

curium_status curium_median(curium_array array, const int64_t* axes, int32_t count, int32_t flags, curium_array* result,
                            curium_call* call) {
  return give_handle(result, call, [&] { return median(array_at(array), options_from(axes, count, flags)); });
}

curium_status curium_percentile(curium_array array, double percent, const int64_t* axes, int32_t count, int32_t flags,
                                curium_array* result, curium_call* call) {
  return give_handle(result, call,
                     [&] { return percentile(array_at(array), percent, options_from(axes, count, flags)); });
}

curium_status curium_nonzero(curium_array array, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return nonzero(array_at(array)); });
}

curium_status curium_topk(curium_array array, int64_t k, int64_t axis, int32_t largest, curium_array* values,
                          curium_array* positions, curium_call* call) {
  return give_arrays(std::array{values, positions}, call, [&] {
    const TopK found = topk(array_at(array), k, axis, largest != 0);
    return several(found.values, found.positions);
  });
}

curium_status curium_unique(curium_array array, curium_array* values, curium_array* first_positions,
                            curium_array* inverse, curium_array* counts, curium_call* call) {
  return give_arrays(std::array{values, first_positions, inverse, counts}, call, [&] {
    const Unique found = unique(array_at(array), {first_positions != nullptr, inverse != nullptr, counts != nullptr});
    return several(found.values, found.first_positions, found.inverse, found.counts);
  });
}

curium_status curium_searchsorted(curium_array sorted, const curium_value* values, int32_t after_equal,
                                  curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return searchsorted(array_at(sorted), operand_from(values), after_equal != 0 ? Side::Right : Side::Left);
  });
}

curium_status curium_bincount(curium_array array, curium_array weights, int64_t least_length, curium_array* result,
                              curium_call* call) {
  return give_handle(result, call, [&] { return bincount(array_at(array), weights_at(weights), least_length); });
}

curium_status curium_histogram(curium_array array, curium_array edges, curium_array weights, curium_array* result,
                               curium_call* call) {
  return give_handle(result, call, [&] { return histogram(array_at(array), array_at(edges), weights_at(weights)); });
}
