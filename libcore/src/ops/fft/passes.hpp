// Transforms along any axes of any array, as batches that a back end can take. The functions need an EngineGuard.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "curium/array.hpp"
#include "device/fourier.hpp"

namespace curium::detail {

/// One unscaled batch, along at most `max_fourier_rank` distinct axes, where the signal has those `lengths`.
/// The input has the type and the lengths that the batch takes.
Array fourier_pass(FourierBatch::Kind kind, const Array& input, std::span<const std::int64_t> axes,
                   const Dims& lengths);

/// The array cut, or padded with zeros, at the ends of its axes.
Array resized(const Array& array, const Dims& shape);

/// ArgumentError unless the array has an axis and an element.
void check_signal(std::string_view operation, const Array& array);

}  // namespace curium::detail
