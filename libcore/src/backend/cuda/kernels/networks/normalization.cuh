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

/// Every thread of the block calls it. Threads that take part in each other's sums get the same answer.
template <int Threads>
bool holds_nearby(bool condition) {
  return Threads > 32 ? __syncthreads_or(condition) != 0 : __any_sync(~0U, condition) != 0;
}

/// Times this, no row's squares overflow. A row whose squares did overflow keeps its precision.
template <class Wide>
inline constexpr Wide shrinkage = sizeof(Wide) == sizeof(float) ? 0x1p-80 : 0x1p-528;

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

  if (pass.addend != nullptr) {
#pragma unroll
    for (int turn = 0; turn < Count; ++turn) {
#pragma unroll
      for (int i = 0; i < vector_width; ++i) {
        T& input = inputs[turn].component[i];
        input = convert<T>(widen(input) + widen(addends[turn].component[i]));
      }
      if (has(turn)) store_vector(static_cast<T*>(pass.sum)[start + place(turn)], inputs[turn]);
    }
  }

  // Gives the variance of the inputs times `unit`, and sets their rounded mean, its correction and their deviations.
  Wide mean = 0;
  Wide correction = 0;
  Wide deviations[Count][vector_width];
  const auto centre = [&](Wide unit) {
    Wide total = 0;
#pragma unroll
    for (int turn = 0; turn < Count; ++turn) {
#pragma unroll
      for (int i = 0; i < vector_width; ++i) total += deviations[turn][i] = widen(inputs[turn].component[i]) * unit;
    }
    if (pass.centres) mean = sum_over_row<Threads>(total) / pass.width;
    Wide squares = 0;
    Wide residue = 0;
#pragma unroll
    for (int turn = 0; turn < Count; ++turn) {
      if (!has(turn)) continue;
#pragma unroll
      for (Wide& deviation : deviations[turn]) {
        deviation -= mean;
        squares = ::fma(deviation, deviation, squares);
        residue += deviation;
      }
    }
    // What rounding took from the mean would pass for the spread of equal elements.
    if (pass.centres) correction = sum_over_row<Threads>(residue) / pass.width;
    const Wide variance = sum_over_row<Threads>(squares) / pass.width - correction * correction;
    return variance < 0 ? 0 : variance;
  };
  const Wide variance = centre(1);
  Wide scale = 1 / ::sqrt(variance + static_cast<Wide>(pass.eps));
  Wide factor = scale;  // of the deviations
  const bool overflows = !::isfinite(variance);
  const Wide unit = overflows ? shrinkage<Wide> : 1;
  if (holds_nearby<Threads>(overflows)) {
    const Wide spread = ::sqrt(centre(unit));
    if (overflows) {
      factor = 1 / ::hypot(spread, static_cast<Wide>(::sqrt(pass.eps)) * unit);
      scale = factor * unit;
    }
  }
  if (has(0) && threadIdx.x % Threads == 0 && pass.scales != nullptr) {
    static_cast<Wide*>(pass.means)[row] = (mean + correction) / unit;
    static_cast<Wide*>(pass.scales)[row] = scale;
  }

#pragma unroll
  for (int turn = 0; turn < Count; ++turn) {
    if (!has(turn)) continue;
    Vector<T, vector_width> output;
#pragma unroll
    for (int i = 0; i < vector_width; ++i) {
      const Wide gain = pass.weight != nullptr ? widen(weights[turn].component[i]) : 1;
      output.component[i] =
          convert<T>(::fma((deviations[turn][i] - correction) * factor, gain, widen(biases[turn].component[i])));
    }
    store_vector(static_cast<T*>(pass.output)[start + place(turn)], output);
  }
}

}  // namespace curium::device
