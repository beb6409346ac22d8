#include "curium/deferring.hpp"

#include <array>
#include <optional>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

template <class Attempt>
curium_deferral fill(curium_array result, Attempt attempt) noexcept {
  try {
    auto deferred = attempt();
    if (!deferred) return CURIUM_DECLINED;
    const auto dtype = static_cast<curium_dtype>(deferred->array.dtype());
    fill_handle(result, std::move(deferred->array));
    return dtype + (deferred->is_large ? CURIUM_DEFERRED_LARGE : 0);
  } catch (const std::exception&) {
    return CURIUM_DECLINED;
  }
}

template <class Operands>
curium_deferral defer(curium_array result, curium_op op, Operands operands) noexcept {
  return fill(result, [&] { return detail::try_to_defer(enum_of<Op>(op, op_count(), "operation"), operands()); });
}

}  // namespace

curium_status curium_reserve_handles(curium_handle* handles, int32_t count, curium_call* call) {
  return guard(call, [&] { reserve_handles(span_of(handles, count, "handles")); });
}

curium_status curium_release_all(const curium_handle* handles, int32_t count, curium_call* call) {
  return guard(call, [&] { release_handles(span_of(handles, count, "handles")); });
}

curium_deferral curium_defer_arrays(curium_array result, curium_op op, curium_array first, curium_array second) {
  if (second == 0) return defer(result, op, [&] { return std::array<Operand, 1>{array_at(first)}; });
  return defer(result, op, [&] { return std::array<Operand, 2>{array_at(first), array_at(second)}; });
}

curium_deferral curium_defer_real(curium_array result, curium_op op, curium_array first, double second) {
  return defer(result, op, [&] { return std::array<Operand, 2>{array_at(first), second}; });
}

curium_deferral curium_defer_integer(curium_array result, curium_op op, curium_array first, int64_t second) {
  return defer(result, op, [&] { return std::array<Operand, 2>{array_at(first), second}; });
}

curium_deferral curium_defer_real_like(curium_array result, curium_array like, double number) {
  return fill(result, [&] { return detail::try_to_defer(number, array_at(like)); });
}

curium_deferral curium_defer_integer_like(curium_array result, curium_array like, int64_t number) {
  return fill(result, [&] { return detail::try_to_defer(number, array_at(like)); });
}

curium_deferral curium_defer_reduce(curium_array result, curium_reduction reduction, curium_array array, int64_t axis,
                                    int32_t flags) {
  return fill(result, [&] {
    return detail::try_to_defer(reduction_from(reduction), array_at(array), options_from(&axis, 1, flags));
  });
}

curium_deferral curium_defer_scalar_kernel(curium_array result, curium_scalar_kernel kernel,
                                           const curium_value* arguments, int32_t count) {
  return fill(result, [&] { return detail::try_to_defer(scalar_kernel_at(kernel), operands_from(arguments, count)); });
}

curium_deferral curium_array_weigh(curium_array array) {
  try {
    const Array named = array_at(array);
    const detail::Weight weight = detail::weight_of(named);
    return static_cast<curium_dtype>(named.dtype()) + (weight.is_large ? CURIUM_DEFERRED_LARGE : 0) +
           (weight.views_large ? CURIUM_VIEWS_LARGE : 0) + (named.rank() == 0 ? CURIUM_HAS_NO_AXES : 0);
  } catch (const std::exception&) {
    return CURIUM_DECLINED;
  }
}

int32_t curium_try_evaluate(curium_array array, curium_stream stream) {
  if (profile_is_active() || Trace::is_any_open()) return 0;  // the work would have no origin, or no trace
  try {
    const CooperationGuard cooperation({Cooperation::Garbage::Uncollected, /*may_block=*/false});
    std::optional<StreamGuard> in_stream;
    if (stream != 0) in_stream.emplace(stream_at(stream));
    array_at(array).evaluate();
    return 1;
  } catch (const std::exception&) {
    return 0;
  }
}
