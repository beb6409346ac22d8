#pragma once

#include <cstdint>

#include "curium/array.hpp"

namespace curium {

/// How a product treats SFloat and SComplex factors. The numbers are those of the C ABI.
enum class Precision : std::uint8_t {
  Full,
  TF32,  ///< a GPU may round them to 11 significant bits, and use its tensor cores
};

/// Numo's `dot`: sums the products over the last axis of `a`, and the last but one of `b` or its only
/// one. The other leading axes are broadcast, and so is a summed axis of length 1.
///
/// The result has the promoted type: integers wrap, and HFloat and BFloat are summed as SFloat.
/// Throws ShapeError; TypeError for two Bit arrays; DeviceError if cuBLAS or OpenBLAS is needed and missing.
Array dot(const Array& a, const Array& b, Precision precision = Precision::Full);

}  // namespace curium
