// Scans in a fixed order: each chunk's total, then a scan of those, then each chunk again. One pass fewer would do with
// a decoupled look-back, but then floats would not repeat.
#pragma once

#include <string_view>

#include "device/algorithms.hpp"
#include "graph/primitive.hpp"

namespace curium::detail {

/// How the device cuts the lines into chunks. It has no addresses yet.
ScanPass plan_scan(Engine& engine, const Lines& lines);

/// Writes the reducer's State after each chunk of each line to `totals`.
void scan_chunk_totals(const Invocation& call, Reducer reducer, DType dtype, const ScanPass& pass, BufferRef source,
                       BufferRef totals);

/// The primitive that scans its one operand, which is dense, along `lines`. The reducer is one that `scans`.
Primitive scan_primitive(std::string_view name, Reducer reducer, const Lines& lines);

}  // namespace curium::detail
