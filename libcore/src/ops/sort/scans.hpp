#pragma once

#include <functional>
#include <string_view>

#include "curium/array.hpp"
#include "device/algorithms.hpp"

namespace curium::detail {

/// Gives the scan of an array that is not empty, taken as `lines`. It has an EngineGuard.
using LineScan = std::function<Array(const Array& array, const Lines& lines)>;

/// Checks the axes, and scans along them as if they were one.
Array scan_along(std::string_view operation, const Array& array, const Dims& axes, const LineScan& scan);

}  // namespace curium::detail
