#pragma once

#include <array>
#include <optional>

#include "curium/array.hpp"
#include "device/networks.hpp"

namespace curium::detail {

/// By Convolution::Role, each with five axes. The result's is absent.
using ConvolutionOperands = std::array<std::optional<Array>, 3>;

Dims shape_of(const Convolution& job, Convolution::Role role);

/// The convolution as matrix products of unfolded windows, in SFloat or DFloat and with no bias. It unfolds a bounded
/// part at a time. No operand is taped or empty.
Array convolve_by_unfolding(const Convolution& job, const ConvolutionOperands& operands);

}  // namespace curium::detail
