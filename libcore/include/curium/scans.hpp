#pragma once

#include "curium/array.hpp"
#include "curium/reductions.hpp"

namespace curium {

struct ScanOptions {
  /// The axes to run along, which count as one, in row-major order. None means all of them.
  Dims axes = {};
  /// Skips NaN. As in Numo, the result is still NaN until the first number.
  bool nan = false;
};

/// The running Sum or Prod, in the array's shape and type. Floats accumulate in double precision, in an order
/// that depends on the shape alone, so a program repeats bit for bit on one device.
Array scan(Reduction reduction, const Array& array, const ScanOptions& options = {});

inline Array cumsum(const Array& a, const ScanOptions& how = {}) { return scan(Reduction::Sum, a, how); }
inline Array cumprod(const Array& a, const ScanOptions& how = {}) { return scan(Reduction::Prod, a, how); }

}  // namespace curium
