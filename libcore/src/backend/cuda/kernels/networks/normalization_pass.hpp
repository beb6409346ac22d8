// A layer norm or an RMS norm, for the host that starts it and for the kernel.
#pragma once

#include "scalar/elements.hpp"

namespace curium::device {

/// See RowNormalization, in device/networks.hpp.
struct NormalizationPass {
  const void* input;
  const void* addend;
  const void* weight;
  const void* bias;
  void* output;
  void* sum;
  void* means;
  void* scales;
  scalar::i64 rows;
  int width;
  bool centres;
  double eps;
};

}  // namespace curium::device
