// Ordering integers and floats. NaN comes after every number. Positions are Int32 where that holds them,
// else Int64. Several axes count as one, in row-major order, and no axes means all of them.
#pragma once

#include <cstdint>
#include <optional>

#include "curium/array.hpp"
#include "curium/reductions.hpp"

namespace curium {

/// The elements in ascending order along the axes, in the same shape.
Array sort(const Array& array, const Dims& axes = {});

/// The positions, counted through the axes, that would sort the elements. Equal ones keep their order.
Array argsort(const Array& array, const Dims& axes = {});

struct TopK {
  Array values;
  Array positions;  ///< along the axis
};

/// The `k` greatest elements along an axis, from the greatest on; or the least, from the least on. Equal ones keep
/// their order. It sorts only a small part of a long axis.
TopK topk(const Array& array, std::int64_t k, std::int64_t axis = -1, bool largest = true);

/// The middle element, or the mean of the middle two, which for integers is truncated.
/// It skips NaN, unless `nan` is set. The array must not be empty.
Array median(const Array& array, const ReduceOptions& options = {});

/// The value `percent` of the way through the sorted elements, interpolated linearly, and DFloat for
/// integers. It skips NaN, unless `nan` is set. The array must not be empty.
Array percentile(const Array& array, double percent, const ReduceOptions& options = {});

/// Where a value goes among the elements that equal it.
enum class Side : std::uint8_t { Left, Right };

/// For each of `values`, the position at which it would be inserted in `sorted`, which has one axis.
/// They are compared as by `less`, and so by value.
Array searchsorted(const Array& sorted, const Operand& values, Side side = Side::Left);

/// Which parts of a Unique to compute, beside its values.
struct UniqueOptions {
  bool first_positions = false;
  bool inverse = false;
  bool counts = false;
};

struct Unique {
  Array values;                          ///< in ascending order, with at most one NaN
  std::optional<Array> first_positions;  ///< where each first occurs, in row-major order
  std::optional<Array> inverse;          ///< in the array's shape, each element's place among the values
  std::optional<Array> counts;           ///< how often each occurs
};

/// The distinct elements. It waits for the device, to count them.
Unique unique(const Array& array, const UniqueOptions& options = {});

}  // namespace curium
