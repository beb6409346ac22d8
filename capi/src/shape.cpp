// Broadcasts, diagonals, joins, rolls and padding.

#include "curium/arranging.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_array_broadcast_to(curium_array array, const int64_t* shape, int32_t rank, curium_array* view,
                                        curium_call* call) {
  return give_handle(view, call, [&] { return broadcast_to(array_at(array), dims_from(shape, rank, "shape")); });
}

curium_status curium_array_squeeze(curium_array array, const int64_t* axes, int32_t count, curium_array* view,
                                   curium_call* call) {
  return give_handle(view, call, [&] { return squeeze(array_at(array), dims_from(axes, count, "axes")); });
}

curium_status curium_array_diagonal(curium_array array, int64_t offset, int64_t row_axis, int64_t column_axis,
                                    curium_array* view, curium_call* call) {
  return give_handle(view, call, [&] { return diagonal(array_at(array), offset, row_axis, column_axis); });
}

curium_status curium_concatenate(const curium_array* arrays, int32_t count, int64_t axis, curium_array* result,
                                 curium_call* call) {
  return give_handle(result, call, [&] { return concatenate(arrays_from(arrays, count), axis); });
}

curium_status curium_roll(curium_array array, int64_t shift, int64_t axis, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return roll(array_at(array), shift, axis); });
}

curium_status curium_pad(curium_array array, const int64_t* before, const int64_t* after, int32_t rank, int32_t mode,
                         const curium_value* number, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    const auto how = enum_of<PadMode>(mode, pad_mode_count, "padding mode");
    return pad(array_at(array), dims_from(before, rank, "before"), dims_from(after, rank, "after"), how,
               how == PadMode::Constant ? scalar_from(number) : 0);
  });
}
