// NVTX is all in its headers, and loads the library of whichever tool has started the process.

#include <nvtx3/nvToolsExt.h>

#include "device/tracer.hpp"

namespace curium::detail {

// Not a push and a pop, because the spans of fibers on one thread need not nest.
std::uint64_t begin_annotation(const std::string& label) { return nvtxRangeStartA(label.c_str()); }
void end_annotation(std::uint64_t annotation) { nvtxRangeEnd(annotation); }

}  // namespace curium::detail
