// The functions that make, read, view, write, load and save arrays.

#include <algorithm>
#include <vector>

#include "curium/curium.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Array element_at(curium_array array, const int64_t* positions, int32_t count) {
  const auto given = span_of(positions, count, "positions");
  return array_at(array)[std::vector<Index>(given.begin(), given.end())];
}

curium_value value_in(const Array& array) {
  const Operand number = number_in(array);
  if (!number.is_traced()) return value_of(*number.scalar());
  return {CURIUM_VALUE_TRACED, {.array = HandleRoom().make(*number.array())}};
}

}  // namespace

curium_status curium_array_new(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                               curium_array* result, curium_call* call) {
  return give_handle(result, call,
                     [&] { return Array(dims_from(shape, rank, "shape"), dtype_from(dtype), device_from(device)); });
}

curium_status curium_array_full(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                const curium_value* number, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&]() -> Array {
    const Dims lengths = dims_from(shape, rank, "shape");
    if (pointee(number, "the value").kind != CURIUM_VALUE_TRACED)
      return full(lengths, scalar_from(number), dtype_from(dtype), device_from(device));
    return Array(lengths, dtype_from(dtype), device_from(device)).assign(operand_from(number));
  });
}

curium_status curium_array_seq(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                               const curium_value* first, const curium_value* step, curium_array* result,
                               curium_call* call) {
  return give_handle(result, call, [&] {
    return seq(dims_from(shape, rank, "shape"), scalar_from(first), scalar_from(step), dtype_from(dtype),
               device_from(device));
  });
}

curium_status curium_array_from_bytes(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                      const void* bytes, int64_t byte_count, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return from_bytes(span_of(static_cast<const std::byte*>(bytes), byte_count, "bytes"),
                      dims_from(shape, rank, "shape"), dtype_from(dtype), device_from(device));
  });
}

curium_status curium_array_copy(curium_array array, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return array_at(array).copy(); });
}

curium_status curium_array_cast(curium_array array, curium_dtype dtype, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return array_at(array).cast(dtype_from(dtype)); });
}

curium_status curium_array_to(curium_array array, curium_device device, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return array_at(array).to(device_from(device)); });
}

curium_status curium_array_describe(curium_array array, curium_array_info* info, curium_call* call) {
  return guard(call, [&] {
    const Array found = array_at(array);
    pointee(info, "info").dtype = static_cast<curium_dtype>(found.dtype());
    info->device = found.device().index();
    info->flags = (found.is_view() ? CURIUM_ARRAY_VIEW : 0) | (found.is_contiguous() ? CURIUM_ARRAY_CONTIGUOUS : 0) |
                  (found.is_allocated() ? CURIUM_ARRAY_ALLOCATED : 0) | (found.size() == 0 ? CURIUM_ARRAY_EMPTY : 0) |
                  (found.may_repeat() ? CURIUM_ARRAY_MAY_REPEAT : 0) | (found.is_traced() ? CURIUM_ARRAY_TRACED : 0);
    info->rank = static_cast<int32_t>(found.rank());
    std::ranges::copy(found.shape(), info->shape);
  });
}

curium_status curium_array_read(curium_array array, void* bytes, int64_t byte_count, curium_call* call) {
  return guard(call, [&] { array_at(array).read(span_of(static_cast<std::byte*>(bytes), byte_count, "bytes")); });
}

curium_status curium_array_item(curium_array array, curium_value* number, curium_call* call) {
  return give(number, call, [&] { return value_in(array_at(array)); });
}

curium_status curium_array_evaluate(curium_array array, curium_call* call) {
  return guard(call, [&] { array_at(array).evaluate(); });
}

curium_status curium_evaluate_all(const curium_array* arrays, int32_t count, curium_call* call) {
  return guard(call, [&] { evaluate_all(arrays_from(arrays, count)); });
}

curium_status curium_array_index(curium_array array, const curium_index* indices, int32_t count, curium_array* view,
                                 curium_call* call) {
  return give_handle(view, call, [&] { return array_at(array)[indices_from(indices, count)]; });
}

curium_status curium_array_transpose(curium_array array, const int64_t* axes, int32_t count, curium_array* view,
                                     curium_call* call) {
  return give_handle(view, call, [&] { return transpose(array_at(array), dims_from(axes, count, "axes")); });
}

curium_status curium_array_reshape(curium_array array, const int64_t* shape, int32_t rank, curium_array* view,
                                   curium_call* call) {
  return give_handle(view, call, [&] { return reshape(array_at(array), dims_from(shape, rank, "shape")); });
}

curium_status curium_array_reshape_copy(curium_array array, const int64_t* shape, int32_t rank, curium_array* result,
                                        curium_call* call) {
  return give_handle(result, call, [&] { return reshape_copy(array_at(array), dims_from(shape, rank, "shape")); });
}

curium_status curium_array_store(curium_array target, const curium_value* source, curium_call* call) {
  return guard(call, [&] { array_at(target).assign(operand_from(source)); });
}

curium_status curium_array_free(curium_array array, curium_call* call) {
  return guard(call, [&] { array_at(array).free(); });
}

curium_status curium_array_get(curium_array array, const int64_t* positions, int32_t count, curium_value* number,
                               curium_call* call) {
  return give(number, call, [&] { return value_in(element_at(array, positions, count)); });
}

curium_status curium_array_set(curium_array target, const int64_t* positions, int32_t count, const curium_value* source,
                               curium_call* call) {
  return guard(call, [&] { element_at(target, positions, count).assign(operand_from(source)); });
}

curium_status curium_array_at(curium_array array, const curium_index* indices, int32_t count, curium_array* view,
                              curium_call* call) {
  return give_handle(view, call, [&] { return at(array_at(array), indices_from(indices, count)); });
}

curium_status curium_scatter_add(curium_array target, const curium_index* indices, int32_t count,
                                 const curium_value* values, curium_call* call) {
  return guard(call, [&] { scatter_add(array_at(target), indices_from(indices, count), operand_from(values)); });
}

curium_status curium_put_along_axis(curium_array target, curium_array indices, const curium_value* values, int64_t axis,
                                    curium_call* call) {
  return guard(call, [&] { put_along_axis(array_at(target), array_at(indices), operand_from(values), axis); });
}

curium_status curium_scatter_extreme(curium_array target, const curium_index* indices, int32_t count,
                                     const curium_value* values, int32_t greatest, curium_call* call) {
  return guard(call, [&] {
    (greatest != 0 ? scatter_max : scatter_min)(array_at(target), indices_from(indices, count), operand_from(values));
  });
}

curium_status curium_array_swap_bytes(curium_array array, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return swap_bytes(array_at(array)); });
}

curium_status curium_array_load(const char* path, curium_device device, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return load(&pointee(path, "path"), device_from(device)); });
}

curium_status curium_array_save(curium_array array, const char* path, curium_call* call) {
  return guard(call, [&] { save(array_at(array), &pointee(path, "path")); });
}
