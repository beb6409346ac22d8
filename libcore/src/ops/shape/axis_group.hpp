#pragma once

#include <cstdint>
#include <string_view>

#include "curium/array.hpp"
#include "device/algorithms.hpp"

namespace curium::detail {

/// Some axes of a shape, taken as one.
class AxisGroup {
 public:
  /// No axes means all. Throws DimensionError for one that is not there.
  AxisGroup(std::string_view operation, const Dims& shape, const Dims& axes);

  std::int64_t length() const;
  bool contains(std::int64_t axis) const;

  /// The other axes, with those of the group dropped or left at length 1.
  Dims reduced_shape(bool keepdims) const;

  /// Whether the shape is lines along the group as it is, because no other axis comes between the group's.
  bool is_adjacent() const;
  /// The group must be adjacent.
  Lines lines() const;

  /// A view of an array of this shape with the group last, which in row-major order is rows of `length`.
  Array to_rows(const Array& array) const;
  /// Undoes `to_rows` on a new array, and gives one that is not a view.
  Array from_rows(const Array& rows) const;

 private:
  Dims shape_;
  Dims members_;  ///< in ascending order
  Dims order_;    ///< the other axes, then the members
};

}  // namespace curium::detail
