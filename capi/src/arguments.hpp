// Checks C arguments and turns them into the core's. Each throws ArgumentError for a bad one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "curium.h"
#include "curium/array.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"

namespace curium::capi {

template <class T>
T& pointee(T* pointer, const char* name) {
  if (pointer == nullptr) throw ArgumentError(std::string(name) + " is a null pointer");
  return *pointer;
}

/// The pointer may be null if the count is 0.
template <class T>
std::span<T> span_of(T* pointer, std::int64_t count, const char* name) {
  if (count < 0) throw ArgumentError(std::string(name) + " has a count of " + std::to_string(count));
  return {count == 0 ? pointer : &pointee(pointer, name), static_cast<std::size_t>(count)};
}

[[noreturn]] void reject_value(std::int64_t value, const char* name);

/// For an enum whose values run from 0 to `count - 1`.
template <class Enum>
Enum enum_of(std::int64_t value, int count, const char* name) {
  if (value < 0 || value >= count) reject_value(value, name);
  return static_cast<Enum>(value);
}

inline DType dtype_from(curium_dtype dtype) { return enum_of<DType>(dtype, dtype_count, "element type"); }
inline Reduction reduction_from(curium_reduction reduction) {
  return enum_of<Reduction>(reduction, reduction_count, "reduction");
}
inline Device device_from(curium_device device) { return device == CURIUM_CPU ? Device::cpu() : Device::cuda(device); }

Dims dims_from(const std::int64_t* values, std::int32_t count, const char* name);
ReduceOptions options_from(const std::int64_t* axes, std::int32_t count, std::int32_t flags);
Scalar scalar_from(const curium_value* value);
double real_from(const curium_value* value);
Operand operand_from(const curium_value* value);
std::vector<Array> arrays_from(const curium_array* arrays, std::int32_t count);
std::vector<Operand> operands_from(const curium_value* values, std::int32_t count);
std::vector<Index> indices_from(const curium_index* indices, std::int32_t count);

curium_value value_of(const Scalar& number);

}  // namespace curium::capi
