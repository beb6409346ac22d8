// Matrices of half types that a warp holds in its registers, from sm_80 on. In each group of 8 columns of its 16 rows,
// lane `4 g + t` has columns `2 t` and `2 t + 1` of rows `g` and `g + 8`.
#pragma once

#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

inline u32 shared_address(const void* pointer) { return static_cast<u32>(__cvta_generic_to_shared(pointer)); }

/// `sums += a b`, for 16 by 16 and 16 by 8.
template <class T>
void multiply_add(float (&sums)[4], const u32 (&a)[4], u32 b0, u32 b1) {
#define CURIUM_MMA(type)                                           \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type       \
      ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
  if constexpr (same<T, Half>) {
    CURIUM_MMA("f16");
  } else {
    CURIUM_MMA("bf16");
  }
#undef CURIUM_MMA
}

/// Four matrices of 8 by 8 from shared memory. Each lane names one row.
template <bool Transposes>
void load_matrices(u32 (&parts)[4], const void* row) {
#define CURIUM_LDMATRIX(order)                                                          \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0,%1,%2,%3}, [%4];" \
               : "=r"(parts[0]), "=r"(parts[1]), "=r"(parts[2]), "=r"(parts[3])         \
               : "r"(shared_address(row))                                               \
               : "memory")
  if constexpr (Transposes) {
    CURIUM_LDMATRIX(".trans");
  } else {
    CURIUM_LDMATRIX("");
  }
#undef CURIUM_LDMATRIX
}

template <class T>
u32 packed_pair(float low, float high) {
  u32 pair;
  if constexpr (same<T, Half>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
}

/// Rounds two groups of one product's sums, to be the left factor of another.
template <class T>
void pack_factor(u32 (&factor)[4], const float (&left)[4], const float (&right)[4]) {
  factor[0] = packed_pair<T>(left[0], left[1]);
  factor[1] = packed_pair<T>(left[2], left[3]);
  factor[2] = packed_pair<T>(right[0], right[1]);
  factor[3] = packed_pair<T>(right[2], right[3]);
}

}  // namespace curium::device
