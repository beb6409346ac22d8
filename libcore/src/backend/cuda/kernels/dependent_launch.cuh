// Programmatic dependent launch, with which a kernel starts while the one before it finishes.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"

namespace curium::device {

/// Every thread of a generated kernel calls it before it touches memory.
inline void wait_for_earlier_kernel() {
  if constexpr (__CUDA_ARCH__ / 10 >= least_dependent_launch_architecture)
    asm volatile("griddepcontrol.wait;" ::: "memory");
}

/// Lets the next kernel be set up meanwhile. It still waits for all of this one.
inline void admit_next_kernel() {
  if constexpr (__CUDA_ARCH__ / 10 >= least_dependent_launch_architecture)
    asm volatile("griddepcontrol.launch_dependents;");
}

}  // namespace curium::device
