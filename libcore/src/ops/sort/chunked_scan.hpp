// Scans in a fixed order: each chunk's total, then the cumulative sums of those, then each chunk again.
// One pass fewer would do if a chunk looked back at whichever others had finished, but floats would not repeat.
#pragma once

#include <cstddef>

#include "device/algorithms.hpp"
#include "runtime/buffer.hpp"

namespace curium::detail {

/// The pass that scans `source` on this engine's device, with no results or totals yet.
ScanPass plan_scan(Engine& engine, const void* source, const Lines& lines);

/// The cumulative sums at the end of each of the pass's chunks.
Buffer running_totals(Engine& engine, Reducer reducer, DType dtype, ScanPass pass);

/// `results` may be `source`.
void scan_lines(Engine& engine, Reducer reducer, DType dtype, const void* source, void* results, const Lines& lines);

}  // namespace curium::detail
