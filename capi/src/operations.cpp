// Element-wise operations and reductions.

#include <tuple>

#include "curium/curium.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Op op_from(curium_op op) { return enum_of<Op>(op, op_count(), "operation"); }

}  // namespace

curium_status curium_op_describe(curium_op op, const char** name, int32_t* arity, int32_t* is_math, curium_call* call) {
  return guard(call, [&] {
    const Op found = op_from(op);
    std::tie(pointee(name, "name"), pointee(arity, "arity"), pointee(is_math, "is_math")) =
        std::tuple(to_string(found).data(), curium::arity(found), curium::is_math(found));
  });
}

curium_status curium_apply(curium_op op, const curium_value* operands, int32_t count, curium_array* result,
                           curium_call* call) {
  return give_handle(result, call, [&] { return apply_op(op_from(op), operands_from(operands, count)); });
}

curium_status curium_apply_as(curium_op op, const curium_value* operands, int32_t count, curium_dtype dtype,
                              curium_array* result, curium_call* call) {
  return give_handle(result, call,
                     [&] { return apply_op(op_from(op), operands_from(operands, count), dtype_from(dtype)); });
}

curium_status curium_apply_inplace(curium_op op, const curium_value* operands, int32_t count, curium_array target,
                                   curium_array* result, curium_call* call) {
  return give(result, call, [&] {
    HandleRoom room;
    const Array reused = array_at(target);
    const Array outcome = apply_op_inplace(op_from(op), operands_from(operands, count), reused);
    return outcome.is(reused) ? 0 : room.make(outcome);
  });
}

curium_status curium_reduce(curium_reduction reduction, curium_array array, const int64_t* axes, int32_t count,
                            int32_t flags, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return reduce(reduction_from(reduction), array_at(array), options_from(axes, count, flags));
  });
}
