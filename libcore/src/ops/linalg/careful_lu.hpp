#pragma once

#include <cstdint>
#include <vector>

#include "curium/array.hpp"

namespace curium::detail {

/// What getrf gives for one matrix.
struct PackedLu {
  Array lu;
  std::vector<std::int32_t> pivots;
};

/// Elimination that divides by each pivot, where the libraries multiply by a reciprocal that may overflow. It halves
/// the columns recursively, so most of its work is in products; but it waits for the device at each column.
PackedLu eliminate_carefully(const Array& a);

}  // namespace curium::detail
