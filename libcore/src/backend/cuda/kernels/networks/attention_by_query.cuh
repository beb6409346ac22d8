// Attention with a block for each query, as decoding needs: its time goes to reading the keys and values, not to
// arithmetic. `Lanes` neighbouring threads share a key, with 16 bytes each, and keep a running softmax over their keys.
#pragma once

#include "backend/cuda/kernels/networks/attention_scores.cuh"

namespace curium::device {

struct QueryPlace {
  QueryPlace(const AttentionPass& pass, unsigned number)
      : index(number % pass.queries),
        head(number / pass.queries % pass.heads),
        batch(number / pass.queries / pass.heads) {}

  int index;
  int head;
  int batch;
};

/// Parts of a softmax, each laid out as its greatest score, its sum of weights and its weighted values.
template <class Wide>
struct MergedParts {
  MergedParts(const Wide* parts, int count, int part_size, int column) {
    for (int part = 0; part < count; ++part) top = ::fmax(top, parts[part * part_size]);
    for (int part = 0; part < count; ++part) {
      const Wide factor = rescaling(parts[part * part_size], top);
      weight += factor * parts[part * part_size + 1];
      value += factor * parts[part * part_size + 2 + column];
    }
  }

  Wide mean() const { return weight == 0 ? 0 : value / weight; }

  Wide top = -infinity<Wide>();
  Wide weight = 0;
  Wide value = 0;
};

template <class T, class Mask, int Lanes>
void attend_by_query(const AttentionPass& pass) {
  using Wide = Widened<T>;
  constexpr int vector_width = 16 / sizeof(T);
  constexpr int teams = block_threads / Lanes;
  constexpr int warps = block_threads / 32;
  constexpr int unroll = 4;
  constexpr int part_size = 2 + Lanes * vector_width;

  wait_for_earlier_kernel();
  admit_next_kernel();
  const QueryPlace query(pass, blockIdx.x / pass.splits);
  const int column = threadIdx.x % Lanes * vector_width;
  const bool has_column = column < pass.width;
  const T* const keys = pass.key.row<T>(query.batch, query.head / pass.heads_per_key, 0) + column;
  const T* const values = pass.value.row<T>(query.batch, query.head / pass.heads_per_key, 0) + column;
  const Mask* const mask = pass.mask.row<Mask>(query.batch, query.head, query.index);
  VectorWords<T, vector_width> query_words = {};
  if (has_column)
    query_words = load_words<vector_width>(pass.query.row<T>(query.batch, query.head, query.index) + column);

  Wide top = -infinity<Wide>();
  Wide weight = 0;
  Wide sums[vector_width] = {};
  const int end = ::min(pass.keys, query.index + pass.diagonal + 1);
  // The splits interleave, so that they share the work whichever keys are masked.
  for (int first = blockIdx.x % pass.splits * teams * unroll; first < end; first += pass.splits * teams * unroll) {
    Wide scores[unroll];
    VectorWords<T, vector_width> key_words[unroll] = {};
    VectorWords<T, vector_width> value_words[unroll] = {};
#pragma unroll
    for (int u = 0; u < unroll; ++u) {
      const int index = first + u * teams + threadIdx.x / Lanes;
      scores[u] = index < end ? mask_term<Wide>(mask, index * pass.mask_key_stride) : -infinity<Wide>();
    }
    bool sees_any = false;
#pragma unroll
    for (int u = 0; u < unroll; ++u) {
      const int index = first + u * teams + threadIdx.x / Lanes;
      sees_any |= scores[u] != -infinity<Wide>();
      if (!has_column || scores[u] == -infinity<Wide>()) continue;
      key_words[u] = load_words<vector_width>(keys + index * pass.key.row_stride);
      value_words[u] = load_words<vector_width>(values + index * pass.value.row_stride);
    }
    if (!__any_sync(~0U, sees_any)) continue;

    const Wide old_top = top;
    const auto own = vector_from<T, vector_width>(query_words);
#pragma unroll
    for (int u = 0; u < unroll; ++u) {
      const auto key = vector_from<T, vector_width>(key_words[u]);
      Wide product = 0;
#pragma unroll
      for (int i = 0; i < vector_width; ++i) product = ::fma(widen(own.component[i]), widen(key.component[i]), product);
#pragma unroll
      for (int distance = 1; distance < Lanes; distance *= 2) product += __shfl_xor_sync(~0U, product, distance);
      if (scores[u] != -infinity<Wide>()) scores[u] = ::fma(product, static_cast<Wide>(pass.scale), scores[u]);
      top = ::fmax(top, scores[u]);
    }
    const Wide factor = rescaling(old_top, top);
    weight *= factor;
#pragma unroll
    for (Wide& sum : sums) sum *= factor;
#pragma unroll
    for (int u = 0; u < unroll; ++u) {
      const Wide share = rescaling(scores[u], top);
      const auto value = vector_from<T, vector_width>(value_words[u]);
      weight += share;
#pragma unroll
      for (int i = 0; i < vector_width; ++i) sums[i] = ::fma(share, widen(value.component[i]), sums[i]);
    }
  }

  // The teams of a warp merge by shuffles, and the warps through shared memory.
  const Wide own_top = top;
#pragma unroll
  for (int distance = Lanes; distance < 32; distance *= 2) top = ::fmax(top, __shfl_xor_sync(~0U, top, distance));
  const auto over_warp = [factor = rescaling(own_top, top)](Wide term) {
    term *= factor;
#pragma unroll
    for (int distance = Lanes; distance < 32; distance *= 2) term += __shfl_xor_sync(~0U, term, distance);
    return term;
  };
  __shared__ Wide parts[warps * part_size];
  Wide* const part = parts + threadIdx.x / 32 * part_size;
  weight = over_warp(weight);
  if (threadIdx.x % 32 == 0) {
    part[0] = top;
    part[1] = weight;
  }
#pragma unroll
  for (int i = 0; i < vector_width; ++i) {
    const Wide sum = over_warp(sums[i]);
    if (threadIdx.x % 32 < Lanes) part[2 + column + i] = sum;
  }
  __syncthreads();

  if (threadIdx.x >= pass.width) return;
  const MergedParts<Wide> merged(parts, warps, part_size, threadIdx.x);
  if (pass.splits == 1) {
    pass.output.row<T>(query.batch, query.head, query.index)[threadIdx.x] = convert<T>(merged.mean());
    return;
  }
  Wide* const result = static_cast<Wide*>(pass.parts) + i64{blockIdx.x} * (2 + pass.width);
  result[2 + threadIdx.x] = merged.value;
  if (threadIdx.x == 0) {
    result[0] = merged.top;
    result[1] = merged.weight;
  }
}

template <class T>
void merge_splits(const AttentionPass& pass) {
  if (threadIdx.x >= pass.width) return;
  const QueryPlace query(pass, blockIdx.x);
  const int part_size = 2 + pass.width;
  const MergedParts merged(static_cast<const Widened<T>*>(pass.parts) + i64{blockIdx.x} * pass.splits * part_size,
                           pass.splits, part_size, threadIdx.x);
  pass.output.row<T>(query.batch, query.head, query.index)[threadIdx.x] = convert<T>(merged.mean());
}

}  // namespace curium::device
