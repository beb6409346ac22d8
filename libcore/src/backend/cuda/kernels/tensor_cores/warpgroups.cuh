// Products of panels by four warps together, with the `wgmma` of sm_90a. Each warp has 16 rows of the left factor and
// of the sums, as fragments. A product runs beside the threads' other work, until they wait for it.
#pragma once

#include "backend/cuda/kernels/tensor_cores/fragments.cuh"
#include "backend/cuda/kernels/tensor_cores/panels.hpp"

namespace curium::device {

/// One instruction sums over 16 elements.
inline constexpr int panel_steps = panel_side / 16;

using PanelSums = float[panel_side / 8][4];
using PanelFactor = u32[panel_steps][4];

/// Gives registers back to the block, or waits for more from it. The whole warpgroup calls it.
template <int Count>
void keep_registers() {
  if constexpr (Count < 64) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
  }
}

/// A block's first two warpgroups take turns at something, by the named barriers 1 and 2. Each takes as many.
class Turns {
 public:
  explicit Turns(int warpgroup) : warpgroup_(warpgroup) {
    if (warpgroup == 1) pass();
  }

  void take() const { asm volatile("bar.sync %0, %1;" ::"r"(1 + warpgroup_), "n"(threads) : "memory"); }
  void pass() const { asm volatile("bar.arrive %0, %1;" ::"r"(2 - warpgroup_), "n"(threads) : "memory"); }

  void end() const {
    if (warpgroup_ == 0) take();
  }

 private:
  static constexpr int threads = 2 * warpgroup_threads;

  int warpgroup_;
};

/// How a panel is read as the right factor.
enum class Reading : u8 { Transposed, AsStored };

inline u64 descriptor_of(const Panel& panel, int byte_offset) {
  constexpr u64 eight_rows = 8 * sizeof panel.elements[0] / 16;
  constexpr u64 swizzled_by_128_bytes = u64{1} << 62;
  const u32 start = (shared_address(&panel) & 0x3FFFF) / 16;
  return (swizzled_by_128_bytes | eight_rows << 32 | eight_rows << 16) + (start + byte_offset / 16);
}

inline void load_factor(PanelFactor& factor, const Panel& panel) {
  const int row = threadIdx.x % warpgroup_threads / warp_threads * 16 + threadIdx.x % 16;
#pragma unroll
  for (int step = 0; step < panel_steps; ++step)
    load_matrices<false>(factor[step], &panel.elements[row][((2 * step + threadIdx.x / 16 % 2) ^ row % 8) * 8]);
}

template <class T>
void pack_factor(PanelFactor& factor, const PanelSums& sums) {
#pragma unroll
  for (int step = 0; step < panel_steps; ++step) pack_factor<T>(factor[step], sums[2 * step], sums[2 * step + 1]);
}

#define CURIUM_GROUP(i) "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define CURIUM_SUMS                                                                                     \
  CURIUM_GROUP(0), CURIUM_GROUP(1), CURIUM_GROUP(2), CURIUM_GROUP(3), CURIUM_GROUP(4), CURIUM_GROUP(5), \
      CURIUM_GROUP(6), CURIUM_GROUP(7)
#define CURIUM_WGMMA_OF(type, factors, ...)                                                                       \
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32." type "." type                                        \
               " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25," \
               "%26,%27,%28,%29,%30,%31}, " factors                                                               \
               : CURIUM_SUMS                                                                                      \
               : __VA_ARGS__                                                                                      \
               : "memory")
#define CURIUM_WGMMA(...)                 \
  if constexpr (same<T, Half>) {          \
    CURIUM_WGMMA_OF("f16", __VA_ARGS__);  \
  } else {                                \
    CURIUM_WGMMA_OF("bf16", __VA_ARGS__); \
  }

/// Starts `sums = left right`, or with `Adds`, `sums += left right`.
template <class T, Reading How, bool Adds, int Step = 0>
void start_product(PanelSums& sums, const PanelFactor& left, const Panel& right) {
  constexpr bool is_as_stored = How == Reading::AsStored;
  constexpr int offset = Step * 16 * (is_as_stored ? sizeof right.elements[0] : sizeof(T));
  CURIUM_WGMMA("{%32,%33,%34,%35}, %36, %37, 1, 1, %38;", "r"(left[Step][0]), "r"(left[Step][1]), "r"(left[Step][2]),
               "r"(left[Step][3]), "l"(descriptor_of(right, offset)), "n"(int{Adds}), "n"(int{is_as_stored}))
  if constexpr (Step + 1 < panel_steps) start_product<T, How, true, Step + 1>(sums, left, right);
}

/// With the left factor in shared memory, which saves registers but is slower.
template <class T, Reading How, bool Adds, int Step = 0>
void start_product(PanelSums& sums, const Panel& left, const Panel& right) {
  static_assert(How == Reading::Transposed);
  constexpr int offset = Step * 16 * sizeof(T);
  CURIUM_WGMMA("%32, %33, %34, 1, 1, 0, 0;", "l"(descriptor_of(left, offset)), "l"(descriptor_of(right, offset)),
               "n"(int{Adds}))
  if constexpr (Step + 1 < panel_steps) start_product<T, How, true, Step + 1>(sums, left, right);
}

/// Keeps the compiler from moving a use of the sums past this point, since it cannot see when a product writes them.
inline void pin(PanelSums& sums) { asm volatile("" : CURIUM_SUMS::"memory"); }

#undef CURIUM_WGMMA
#undef CURIUM_WGMMA_OF
#undef CURIUM_SUMS
#undef CURIUM_GROUP

inline void pin(PanelFactor& factor) {
#pragma unroll
  for (u32(&part)[4] : factor) asm volatile("" : "+r"(part[0]), "+r"(part[1]), "+r"(part[2]), "+r"(part[3])::"memory");
}

/// Runs what starts some products, as one batch to wait for.
template <class Starts>
void start_batch(Starts starts) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  starts();
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for all batches but the latest so many.
template <int Running>
void wait_for_batches() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Running) : "memory");
}

}  // namespace curium::device
