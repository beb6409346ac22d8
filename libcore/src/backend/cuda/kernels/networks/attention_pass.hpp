// Attention, for the host that starts it and for the kernels.
#pragma once

#include "scalar/elements.hpp"

namespace curium::device {

/// On tensor cores, a block takes so many queries: 16 for each warp.
inline constexpr int queries_per_block = 128;

/// An array of [batch, heads, length, ...]. Strides are in elements.
struct HeadRows {
  void* data;
  scalar::i64 batch_stride;
  scalar::i64 head_stride;
  scalar::i64 row_stride;

  template <class T>
  T* row(scalar::i64 batch, scalar::i64 head, scalar::i64 index) const {
    return static_cast<T*>(data) + batch * batch_stride + head * head_stride + index * row_stride;
  }
};

struct AttentionPass {
  HeadRows query;
  HeadRows key;
  HeadRows value;
  HeadRows mask;
  HeadRows output;
  scalar::i64 mask_key_stride;
  int heads;
  int heads_per_key;
  int queries;
  int keys;
  int width;
  int diagonal;
  /// A query's keys are cut into so many parts. If that is over 1, each leaves its greatest score, its sum of weights
  /// and its weighted values in `parts`, for a second kernel to merge.
  int splits;
  void* parts;
  float* statistics;  ///< if it is set, on tensor cores: see Attention::Slot
  double scale;
};

}  // namespace curium::device
