// Copies into shared memory by the tensor memory accelerator of sm_90, and the barriers that tell of their end.
#pragma once

#include "backend/cuda/kernels/tensor_cores/fragments.cuh"
#include "backend/cuda/kernels/tensor_cores/panels.hpp"

namespace curium::device {

/// An mbarrier. A phase ends once so many threads have arrived, and the bytes that they expect have landed.
struct Barrier {
  u64& state;

  /// `publish_barriers` and `__syncthreads` must follow.
  void initialize(int arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals) : "memory");
  }

  void arrive() const { asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory"); }

  void arrive_expecting(u32 bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()), "r"(bytes) : "memory");
  }

  /// Phases count from 0, and no later one than this may have ended.
  void wait_for(int phase) const {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra again; }" ::"r"(
            address()),
        "r"(phase & 1)
        : "memory");
  }

  u32 address() const { return shared_address(&state); }
};

inline void publish_barriers() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/// What lies outside the array comes as zeros, and counts among the bytes that land.
inline void start_copy(Panel& panel, const PanelMap& map, int batch, int head, int row, int column, Barrier landed) {
  asm volatile(
      "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], "
      "[%6];" ::"r"(shared_address(&panel)),
      "l"(&map), "r"(column), "r"(row), "r"(head), "r"(batch), "r"(landed.address())
      : "memory");
}

template <class T>
void start_copy(T& shared, const T& global, Barrier landed) {
  static_assert(alignof(T) % 16 == 0);
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                   shared_address(&shared)),
               "l"(__cvta_generic_to_global(&global)), "n"(sizeof(T)), "r"(landed.address())
               : "memory");
}

}  // namespace curium::device
