// What the attention kernels share.
#pragma once

#include "backend/cuda/kernels/dependent_launch.cuh"
#include "backend/cuda/kernels/grid.cuh"
#include "backend/cuda/kernels/networks/attention_pass.hpp"
#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device {

struct NoMask {};

inline constexpr float log2_of_e = 1.4426950408889634F;

/// Its error is far below that of rounding a weight to a half type.
inline float quick_exp2(float x) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

inline float quick_exp(float x) { return quick_exp2(x * log2_of_e); }

/// What a sum of weights under one greatest score becomes under another. NaN stays NaN.
template <class Wide>
Wide rescaling(Wide from, Wide to) {
  return from == -infinity<Wide>() ? Wide{0} : ::exp(from - to);
}

/// What is added to a key's score.
template <class Wide, class Mask>
Wide mask_term(const Mask* row, i64 place) {
  if constexpr (same<Mask, NoMask>) {
    return 0;
  } else if constexpr (same<Mask, Bit>) {
    return widen(row[place]) ? 0 : -infinity<Wide>();
  } else {
    return widen(row[place]);
  }
}

}  // namespace curium::device
