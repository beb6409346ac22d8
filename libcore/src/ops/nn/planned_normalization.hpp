#pragma once

#include <optional>
#include <vector>

#include "curium/array.hpp"

namespace curium::detail {

/// A layer norm or an RMS norm over the last `width` elements, by the device's own kernel: the result, and with
/// `gives_statistics` each row's mean and scale. Nothing if it has no such kernel. No operand is taped or empty.
std::vector<Array> planned_normalization(const Array& input, std::int64_t width, const std::optional<Array>& weight,
                                         const std::optional<Array>& bias, double eps, bool centres,
                                         bool gives_statistics);

}  // namespace curium::detail
