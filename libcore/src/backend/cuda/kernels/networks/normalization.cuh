// A layer norm or an RMS norm that keeps each row in registers. `Threads` share a row, with up to `Count` vectors each.
#pragma once

#include "backend/cuda/kernels/dependent_launch.cuh"
#include "backend/cuda/kernels/grid.cuh"
#include "backend/cuda/kernels/networks/normalization_pass.hpp"
#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device {

/// Every thread of the block calls it, and gets the sums over those of its row. Two calls with as many terms share
/// their memory, so a barrier must come between them.
template <int Threads, class Wide, int Terms>
Vector<Wide, Terms> sum_over_row(Vector<Wide, Terms> terms) {
#pragma unroll
  for (int distance = 1; distance < Threads && distance < 32; distance *= 2) {
#pragma unroll
    for (Wide& term : terms.component) term += __shfl_xor_sync(~0U, term, distance);
  }
  if constexpr (Threads > 32) {
    __shared__ Vector<Wide, Terms> of_warps[block_threads / 32];
    if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = terms;
    __syncthreads();
    terms = {};
#pragma unroll
    for (int warp = 0; warp < Threads / 32; ++warp) {
      const Vector<Wide, Terms> part = of_warps[threadIdx.x / Threads * (Threads / 32) + warp];
#pragma unroll
      for (int i = 0; i < Terms; ++i) terms.component[i] += part.component[i];
    }
  }
  return terms;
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
  VectorWords<T, vector_width> inputs[Count];
  VectorWords<T, vector_width> addends[Count];
  VectorWords<Parameter, vector_width> weights[Count];
  VectorWords<Parameter, vector_width> biases[Count];
  const auto load_row = [&]<class Element>(auto& vectors, const void* data, i64 first, Element absent) {
    Vector<Element, vector_width> filler;
#pragma unroll
    for (Element& each : filler.component) each = absent;
#pragma unroll
    for (int turn = 0; turn < Count; ++turn) {
      vectors[turn] = words_of(filler);
      if (has(turn) && data != nullptr)
        vectors[turn] = load_words<vector_width>(static_cast<const Element*>(data) + first + place(turn));
    }
  };
  load_row(inputs, pass.input, start, T{});
  load_row(addends, pass.addend, start, T{});
  load_row(weights, pass.weight, 0, convert<Parameter>(Wide{1}));
  load_row(biases, pass.bias, 0, Parameter{});

  if (pass.addend != nullptr) {
#pragma unroll
    for (int turn = 0; turn < Count; ++turn) {
      auto sum = vector_from<T, vector_width>(inputs[turn]);
      const auto addend = vector_from<T, vector_width>(addends[turn]);
#pragma unroll
      for (int i = 0; i < vector_width; ++i)
        sum.component[i] = convert<T>(widen(sum.component[i]) + widen(addend.component[i]));
      inputs[turn] = words_of(sum);
      if (has(turn) && pass.sum != nullptr) store_vector(static_cast<T*>(pass.sum)[start + place(turn)], sum);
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
      const auto input = vector_from<T, vector_width>(inputs[turn]);
#pragma unroll
      for (int i = 0; i < vector_width; ++i) total += deviations[turn][i] = widen(input.component[i]) * unit;
    }
    if (pass.centres) mean = sum_over_row<Threads, Wide, 1>({total}).component[0] / pass.width;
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
    const auto sums = sum_over_row<Threads, Wide, 2>({residue, squares});
    // What rounding took from the mean would pass for the spread of equal elements.
    if (pass.centres) correction = sums.component[0] / pass.width;
    const Wide variance = sums.component[1] / pass.width - correction * correction;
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
    const auto weight = vector_from<Parameter, vector_width>(weights[turn]);
    const auto bias = vector_from<Parameter, vector_width>(biases[turn]);
    Vector<T, vector_width> output;
#pragma unroll
    for (int i = 0; i < vector_width; ++i) {
      const Wide normal = (deviations[turn][i] - correction) * factor;
      output.component[i] = convert<T>(::fma(normal, widen(weight.component[i]), widen(bias.component[i])));
    }
    store_vector(static_cast<T*>(pass.output)[start + place(turn)], output);
  }
}

}  // namespace curium::device
