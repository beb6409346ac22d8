// Cuts a kernel's loop nest into chunks, and shares them out.
#pragma once

#include "backend/cpu/interpreter/workers.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cpu {

void run_kernel(const Kernel& kernel, Workers& workers);

// These take no kernel with inner or sibling reductions.

void run_map(const Kernel& kernel, Workers& workers);
/// It sums in the order of a reduction with `outputs_alone` outputs.
void run_reduction(const Kernel& kernel, const ReduceSpec& reduction, std::int64_t outputs_alone, Workers& workers);

}  // namespace curium::detail::cpu
