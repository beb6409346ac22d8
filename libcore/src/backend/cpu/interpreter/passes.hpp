// Cuts a kernel's loop nest into stretches, and shares them out.
#pragma once

#include "backend/cpu/interpreter/workers.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cpu {

void run_map(const Kernel& kernel, Team& team);
void run_fold(const Kernel& kernel, const Fold& fold, Team& team);

}  // namespace curium::detail::cpu
