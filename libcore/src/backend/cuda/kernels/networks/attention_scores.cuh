// What the attention kernels share.
#pragma once

#include "backend/cuda/kernels/dependent_launch.cuh"
#include "backend/cuda/kernels/grid.cuh"
#include "backend/cuda/kernels/networks/attention_pass.hpp"
#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device {

struct NoMask {};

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
