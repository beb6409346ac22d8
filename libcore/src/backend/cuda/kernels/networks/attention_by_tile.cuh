// Flash attention on tensor cores, for half types from sm_80 on. A block takes 128 queries of one head, and goes
// through the keys a tile at a time. A warp keeps its 16 rows of scores and of results in registers, as fragments.
#pragma once

#include "backend/cuda/kernels/networks/attention_scores.cuh"
#include "backend/cuda/kernels/tensor_cores/fragments.cuh"

namespace curium::device {

inline constexpr int keys_per_tile = 64;

/// `Width` is the pass's, rounded up to a multiple of 16. With `MasksKeys`, every query has the same mask.
template <class T, class Mask, bool MasksKeys, int Width>
void attend_by_tile(const AttentionPass& pass) {
  constexpr int pitch = Width + 8;  // so that the rows of a matrix lie in different banks
  constexpr int vectors = Width / 8;
  __shared__ __align__(16) T key_tile[keys_per_tile][pitch];
  __shared__ __align__(16) T value_tile[keys_per_tile][pitch];
  __shared__ __align__(8) float key_terms[keys_per_tile];

  const int lane = threadIdx.x % 32;
  const int column = lane % 4 * 2;
  const int blocks = (pass.queries + queries_per_block - 1) / queries_per_block;
  const int first_query = blockIdx.x % blocks * queries_per_block;
  const int head = blockIdx.x / blocks % pass.heads;
  const int batch = blockIdx.x / blocks / pass.heads;
  const int warp_query = first_query + threadIdx.x / 32 * 16;
  const int own_query = warp_query + lane / 4;
  const auto query_of = [&](int half) { return ::min(own_query + 8 * half, pass.queries - 1); };
  wait_for_earlier_kernel();

  u32 query[Width / 16][4];
#pragma unroll
  for (int part = 0; part < Width / 4; ++part) {
    const int place = part / 2 * 8 + column;
    const T* const row = pass.query.row<T>(batch, head, query_of(part % 2));
    query[part / 4][part % 4] = place < pass.width ? *reinterpret_cast<const u32*>(row + place) : 0;
  }

  float sums[vectors][4] = {};
  float tops[2] = {-infinity<float>(), -infinity<float>()};
  float weights[2] = {};
  const int end = ::min(pass.keys, first_query + queries_per_block + pass.diagonal);
  for (int first = 0; first < end; first += keys_per_tile) {
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < (keys_per_tile * vectors + block_threads - 1) / block_threads; ++turn) {
      const int row = (turn * block_threads + threadIdx.x) / vectors;
      const int place = (turn * block_threads + threadIdx.x) % vectors * 8;
      if (row >= keys_per_tile) break;
      Vector<T, 8> key = {};
      Vector<T, 8> value = {};
      if (first + row < pass.keys && place < pass.width) {
        key = load_vector<8>(pass.key.row<T>(batch, head / pass.heads_per_key, first + row) + place);
        value = load_vector<8>(pass.value.row<T>(batch, head / pass.heads_per_key, first + row) + place);
      }
      store_vector(key_tile[row][place], key);
      store_vector(value_tile[row][place], value);
    }
    if (const int index = first + threadIdx.x; threadIdx.x < keys_per_tile) {
      key_terms[threadIdx.x] = index >= pass.keys ? -infinity<float>()
                               : MasksKeys
                                   ? mask_term<float>(pass.mask.row<Mask>(batch, head, 0), index * pass.mask_key_stride)
                                   : 0;
    }
    __syncthreads();
    if (warp_query >= pass.queries || first > warp_query + 15 + pass.diagonal) continue;

    float scores[keys_per_tile / 8][4] = {};
#pragma unroll
    for (int group = 0; group < keys_per_tile / 8; group += 2) {
#pragma unroll
      for (int step = 0; step < Width / 16; ++step) {
        u32 key[4];
        load_matrices<false>(key, &key_tile[group * 8 + lane / 16 * 8 + lane % 8][step * 16 + lane / 8 % 2 * 8]);
        multiply_add<T>(scores[group], query[step], key[0], key[1]);
        multiply_add<T>(scores[group + 1], query[step], key[2], key[3]);
      }
    }

    const bool meets_diagonal = first + keys_per_tile - 1 > warp_query + pass.diagonal;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const Mask* const mask = pass.mask.row<Mask>(batch, head, query_of(half));
      float top = tops[half];
#pragma unroll
      for (int own = 0; own < keys_per_tile / 4; ++own) {
        const int place = own / 2 * 8 + column + own % 2;
        float term = key_terms[place];
        if (!MasksKeys && term == 0) term = mask_term<float>(mask, (first + place) * pass.mask_key_stride);
        if (meets_diagonal && first + place > own_query + 8 * half + pass.diagonal) term = -infinity<float>();
        float& score = scores[own / 2][2 * half + own % 2];
        score = term == -infinity<float>() ? term : ::fma(score, static_cast<float>(pass.scale), term);
        top = ::fmax(top, score);
      }
      top = ::fmax(top, __shfl_xor_sync(~0U, top, 1));
      top = ::fmax(top, __shfl_xor_sync(~0U, top, 2));
      const float shift = top == -infinity<float>() ? 0 : top;
      const float factor = quick_exp(tops[half] - shift);
      tops[half] = top;
      weights[half] *= factor;
#pragma unroll
      for (int own = 0; own < 2 * vectors; ++own) sums[own / 2][2 * half + own % 2] *= factor;
#pragma unroll
      for (int own = 0; own < keys_per_tile / 4; ++own) {
        float& score = scores[own / 2][2 * half + own % 2];
        score = quick_exp(score - shift);
        weights[half] += score;
      }
    }

#pragma unroll
    for (int step = 0; step < keys_per_tile / 16; ++step) {
      u32 shares[4];
      pack_factor<T>(shares, scores[2 * step], scores[2 * step + 1]);
#pragma unroll
      for (int group = 0; group < vectors; group += 2) {
        u32 value[4];
        load_matrices<true>(value, &value_tile[step * 16 + lane % 16][group * 8 + lane / 16 * 8]);
        multiply_add<T>(sums[group], shares, value[0], value[1]);
        multiply_add<T>(sums[group + 1], shares, value[2], value[3]);
      }
    }
  }

#pragma unroll
  for (int half = 0; half < 2; ++half) {
    float weight = weights[half] + __shfl_xor_sync(~0U, weights[half], 1);
    weight += __shfl_xor_sync(~0U, weight, 2);
    const float factor = weight == 0 ? 0 : 1 / weight;
    if (own_query + 8 * half >= pass.queries) continue;
    if (pass.statistics != nullptr && column == 0) {
      pass.statistics[(i64{batch} * pass.heads + head) * pass.queries + own_query + 8 * half] =
          weight == 0 ? 0 : tops[half] + ::log(weight);
    }
    T* const row = pass.output.row<T>(batch, head, own_query + 8 * half);
#pragma unroll
    for (int group = 0; group < vectors; ++group) {
      if (group * 8 < pass.width)
        *reinterpret_cast<u32*>(row + group * 8 + column) =
            packed_pair<T>(sums[group][2 * half] * factor, sums[group][2 * half + 1] * factor);
    }
  }
}

}  // namespace curium::device
