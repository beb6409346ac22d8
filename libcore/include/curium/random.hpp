// Random arrays, from one Philox4x32-10 stream for the process. They are pending like any result, so they
// fuse with what reads them. One seed gives the same uniform numbers on every device.
#pragma once

#include <cstdint>
#include <optional>

#include "curium/array.hpp"

namespace curium {

/// Starts the stream of that seed, or with none, one from the system's entropy. Until it is seeded, each
/// process has a stream of its own, and so has each forked child.
void seed(std::optional<std::uint64_t> value = std::nullopt);

/// From `low` up to, but without, `high`; for a complex type, each part between those of the bounds.
/// An integer type needs integers with `low < high`.
Array uniform(const Dims& shape, Scalar low = 0, Scalar high = 1, DType dtype = DType::DFloat,
              Device device = default_device());

/// For a float type, or for each part of a complex one.
Array normal(const Dims& shape, Scalar mean = 0, double deviation = 1, DType dtype = DType::DFloat,
             Device device = default_device());

}  // namespace curium
