// Counting integers, and numbers in bins. Both wait for the device, to check their arguments.
// Weights are summed in double precision, and give SFloat if they are SFloat, else DFloat.
#pragma once

#include <cstdint>
#include <optional>

#include "curium/array.hpp"

namespace curium {

/// How often each of 0, 1, 2, ... occurs along the last axis of an integer array, as UInt32 if that holds
/// the length, else UInt64; or the sum of its weights, whose other axes broadcast with the array's.
/// The result's last axis is at least `least_length` long. The array must not be empty.
Array bincount(const Array& array, const std::optional<Array>& weights = std::nullopt, std::int64_t least_length = 0);

/// How many elements lie between each two neighbouring `edges`, as Int64; or the sum of their weights, which
/// have the array's shape. A bin has its lower edge, and the last its upper one too. NaN is in none.
Array histogram(const Array& array, const Array& edges, const std::optional<Array>& weights = std::nullopt);

}  // namespace curium
