// The fast paths of deferring.h.

#include <array>
#include <bit>

#include "table.hpp"

namespace curium::calls::notation {
namespace {

/// A function of deferring.h gives no status, so this calls it as a binding does: if it declines, another goes on.
curium_status defer_or(curium_array* result, curium_call* call, const auto& defer, const auto& general) {
  curium_array reserved = 0;
  if (const curium_status status = curium_reserve_handles(&reserved, 1, call); status != CURIUM_OK) return status;
  if (result != nullptr && defer(reserved) != CURIUM_DECLINED) {
    *result = reserved;
    return CURIUM_OK;
  }
  curium_release(reserved, nullptr);
  return general();
}

template <auto Defer, std::int64_t Kind, class Second>
curium_status deferring(curium_op op, curium_array first, Second second, curium_array* result, curium_call* call) {
  const std::array<curium_value, 2> operands{
      {{CURIUM_VALUE_ARRAY, {.array = first}}, {Kind, {.integer = std::bit_cast<std::int64_t>(second)}}}};
  return defer_or(
      result, call, [&](curium_array reserved) { return Defer(reserved, op, first, second); },
      [&] { return curium_apply(op, operands.data(), operands.size(), result, call); });
}

template <auto Defer, std::int64_t Kind, class Number>
curium_status deferring_like(curium_array like, Number number, curium_array* result, curium_call* call) {
  const curium_value value{Kind, {.integer = std::bit_cast<std::int64_t>(number)}};
  return defer_or(
      result, call, [&](curium_array reserved) { return Defer(reserved, like, number); },
      [&] {
        curium_array_info info{};
        if (const curium_status status = curium_array_describe(like, &info, call); status != CURIUM_OK) return status;
        return curium_array_full(info.dtype, info.device, nullptr, 0, &value, result, call);
      });
}

curium_status deferring_reduce(curium_reduction reduction, curium_array array, std::int64_t axis, std::int32_t flags,
                               curium_array* result, curium_call* call) {
  return defer_or(
      result, call, [&](curium_array reserved) { return curium_defer_reduce(reserved, reduction, array, axis, flags); },
      [&] { return curium_reduce(reduction, array, &axis, 1, flags, result, call); });
}

curium_status deferring_scalar_kernel(curium_scalar_kernel kernel, const curium_value* arguments, std::int32_t size,
                                      curium_array* result, curium_call* call) {
  return defer_or(
      result, call,
      [&](curium_array reserved) { return curium_defer_scalar_kernel(reserved, kernel, arguments, size); },
      [&] { return curium_scalar_kernel_map(kernel, arguments, size, result, call); });
}

/// What follows finds the work done, or says what is wrong.
curium_status evaluating(curium_array array, curium_call* call) {
  curium_try_evaluate(array, call != nullptr ? call->stream : 0);
  return curium_array_evaluate(array, call);
}

curium_status weighing(curium_array array, curium_call* call) {
  curium_array_info info;
  const curium_status status = curium_array_describe(array, &info, call);
  const bool agrees = status != CURIUM_OK || curium_array_weigh(array) % CURIUM_DEFERRED_LARGE == info.dtype;
  return agrees && (status == CURIUM_OK || curium_array_weigh(0) == CURIUM_DECLINED) ? status : CURIUM_ERROR_INTERNAL;
}

}  // namespace

void add_deferring(Table& table) {
  CALL(reserve_handles, made, count);
  CALL(release_all, list({the(Vector)}), count);
  table.add<deferring<curium_defer_arrays, CURIUM_VALUE_ARRAY, curium_array>>(
      "curium_defer_arrays", {op(CURIUM_OP_ADD), the(Doubled), optional(the(Vector)), made});
  table.add<deferring<curium_defer_real, CURIUM_VALUE_REAL, double>>(
      "curium_defer_real", {op(CURIUM_OP_ADD), the(Doubled), real(0.5), made});
  table.add<deferring<curium_defer_integer, CURIUM_VALUE_INTEGER, std::int64_t>>(
      "curium_defer_integer", {op(CURIUM_OP_ADD), the(Doubled), integer(3), made});
  table.add<deferring_like<curium_defer_real_like, CURIUM_VALUE_REAL, double>>("curium_defer_real_like",
                                                                               {the(Doubled), real(0.5), made});
  table.add<deferring_like<curium_defer_integer_like, CURIUM_VALUE_INTEGER, std::int64_t>>(
      "curium_defer_integer_like", {the(Doubled), integer(3), made});
  table.add<deferring_reduce>("curium_defer_reduce",
                              {reduction(CURIUM_REDUCE_SUM), the(Matrix), integer(0), reduce_flags, made});
  table.add<deferring_scalar_kernel>("curium_defer_scalar_kernel",
                                     {the(Negation), list({value(Doubled)}), count, made});
  table.add<weighing>("curium_array_weigh", {the(Centred)});
  table.add<evaluating>("curium_try_evaluate", {the(Centred)});
}

}  // namespace curium::calls::notation
