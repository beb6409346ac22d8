// What the operations that stand on a sort have in common. The last two need an EngineGuard.
#pragma once

#include <optional>
#include <string_view>

#include "curium/array.hpp"

namespace curium::detail {

/// Throws TypeError unless the type is an integer or a float.
void check_ordered(std::string_view operation, DType dtype);

/// A type with the same order that can be sorted, for the operations that take masks too.
constexpr DType sortable_type(DType dtype) { return dtype == DType::Bit ? DType::UInt8 : dtype; }

/// A new array of the same shape, with each `length` elements in row-major order sorted.
Array sort_rows(const Array& rows, std::int64_t length);
/// Likewise, with where in their row they came from, in `index_type(length)`.
Array argsort_rows(const Array& rows, std::int64_t length);

/// The elements at row-major `positions` of an array that is not a view. They are not checked.
Array elements_at(const Array& array, const Array& positions);

}  // namespace curium::detail
