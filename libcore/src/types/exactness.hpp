#pragma once

// Which values an element type holds, and what becomes of the others.

#include <cstdint>
#include <optional>

#include "curium/dtype.hpp"
#include "curium/scalar.hpp"

namespace curium::detail {

/// The significant bits of a value, or of each part of a complex one. A sign is not among them.
int digits_of(DType dtype);

/// Whether `dtype` holds every value of `other`.
bool holds(DType dtype, DType other);

/// The narrowest type that holds every value of both. Int64 and UInt64 have none with each other, or with a float.
std::optional<DType> exact_common_type(DType a, DType b);

/// The value of a real number. That of a big integer lies on the right side of every element.
long double exact_value(const Scalar& number);

/// The low 64 bits of an integer, in two's complement; for a big one, 62 at least.
std::uint64_t low_bits(const Scalar& integer);

/// Whether the type holds the number exactly.
bool holds(DType dtype, const Scalar& number);

/// Whether the number may be taken as an element. A float may, for a type of single or double precision that rounds it
/// to neither infinity nor a subnormal; any other must be held exactly.
bool is_element(const Scalar& number, DType dtype);

/// An element beside a real number that is not NaN, with no other between the two.
struct Neighbour {
  Scalar element;
  int side;  ///< the sign of the number less the element, as comparisons see it
};

/// A float counts as equal to what a float type rounds it to, unless that is infinity or 0.
Neighbour neighbour_of(const Scalar& number, DType dtype);

}  // namespace curium::detail
