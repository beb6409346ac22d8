// Cuts a kernel's loop nest into chunks, and shares them out.
#pragma once

#include "backend/cpu/interpreter/workers.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cpu {

void run_map(const Kernel& kernel, Workers& workers);
void run_reduction(const Kernel& kernel, const ReduceSpec& reduction, Workers& workers);

}  // namespace curium::detail::cpu
