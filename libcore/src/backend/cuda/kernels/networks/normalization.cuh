// A layer norm or an RMS norm that keeps each row in registers. `Threads` share a row, with up to `Count` vectors each.
#pragma once

#include "backend/cuda/kernels/dependent_launch.cuh"
#include "backend/cuda/kernels/grid.cuh"
#include "backend/cuda/kernels/networks/normalization_pass.hpp"
#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device {

/// Every thread of the block calls it, and gets the sum over those of its row.
template <int Threads, class Wide>
Wide sum_over_row(Wide term) {
#pragma unroll
  for (int distance = 1; distance < Threads && distance < 32; distance *= 2)
    term += __shfl_xor_sync(~0U, term, distance);
  if constexpr (Threads > 32) {
    __shared__ Wide of_warps[block_threads / 32];
    __syncthreads();
    if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = term;
    __syncthreads();
    term = 0;
#pragma unroll
    for (int warp = 0; warp < Threads / 32; ++warp) term += of_warps[threadIdx.x / Threads * (Threads / 32) + warp];
  }
  return term;
}

template <class T, class Parameter, int Threads, int Count>
void normalize_rows(const NormalizationPass& pass) {
  using Wide = Widened<T>;
  constexpr int vector_width = 16 / sizeof(T);
  const i64 row = thread_number() / Threads;
  const i64 start = row * pass.width;
  const auto place = [](int turn) { return (turn * Threads + static_cast<int>(threadIdx.x % Threads)) * vector_width; };
  const auto has = [&](int turn) { return row < pass.rows && place(turn) < pass.width; };
  wait_for_earlier_kernel();
  admit_next_kernel();

  // Every load comes first, so that a few rows wait for memory only once.
  Vector<T, vector_width> inputs[Count] = {};
  Vector<T, vector_width> addends[Count] = {};
  Vector<Parameter, vector_width> weights[Count] = {};
  Vector<Parameter, vector_width> biases[Count] = {};
  const auto load_row = [&]<class Element>(Vector<Element, vector_width>(&vectors)[Count], const void* data,
                                           i64 first) {
#pragma unroll
    for (int turn = 0; turn < Count; ++turn) {
      if (has(turn) && data != nullptr)
        vectors[turn] = load_vector<vector_width>(static_cast<const Element*>(data) + first + place(turn));
    }
  };
  load_row(inputs, pass.input, start);
  load_row(addends, pass.addend, start);
  load_row(weights, pass.weight, 0);
  load_row(biases, pass.bias, 0);

  Wide values[Count][vector_width];
  Wide total = 0;
#pragma unroll
  for (int turn = 0; turn < Count; ++turn) {
#pragma unroll
    for (int i = 0; i < vector_width; ++i) {
      T& input = inputs[turn].component[i];
      if (pass.addend != nullptr) input = convert<T>(widen(input) + widen(addends[turn].component[i]));
      total += values[turn][i] = widen(input);
    }
    if (has(turn) && pass.addend != nullptr) store_vector(static_cast<T*>(pass.sum)[start + place(turn)], inputs[turn]);
  }
  const Wide mean = pass.centres ? sum_over_row<Threads>(total) / pass.width : 0;

  Wide squares = 0;
#pragma unroll
  for (int turn = 0; turn < Count; ++turn) {
    if (!has(turn)) continue;
#pragma unroll
    for (Wide& value : values[turn]) {
      value -= mean;
      squares = ::fma(value, value, squares);
    }
  }
  const Wide scale = 1 / ::sqrt(sum_over_row<Threads>(squares) / pass.width + static_cast<Wide>(pass.eps));
  if (has(0) && threadIdx.x % Threads == 0 && pass.scales != nullptr) {
    static_cast<Wide*>(pass.means)[row] = mean;
    static_cast<Wide*>(pass.scales)[row] = scale;
  }

#pragma unroll
  for (int turn = 0; turn < Count; ++turn) {
    if (!has(turn)) continue;
    Vector<T, vector_width> output;
#pragma unroll
    for (int i = 0; i < vector_width; ++i) {
      const Wide gain = pass.weight != nullptr ? widen(weights[turn].component[i]) : 1;
      output.component[i] = convert<T>(::fma(values[turn][i] * scale, gain, widen(biases[turn].component[i])));
    }
    store_vector(static_cast<T*>(pass.output)[start + place(turn)], output);
  }
}

}  // namespace curium::device
