// An optimiser's step over many parameters, with a block for each chunk.
#pragma once

#include "backend/cuda/kernels/grid.cuh"
#include "scalar/updates.hpp"

namespace curium::device {

template <int RuleNumber, class T, class Gradient>
void update_chunks(const UpdatePass& pass) {
  using Wide = Widened<T>;
  constexpr UpdateRule rule{RuleNumber};
  constexpr int unroll = UpdatePass::chunk / block_threads;
  if (pass.has_failed != nullptr && widen(*pass.has_failed)) return;
  if (blockIdx.x == 0 && threadIdx.x == 0) pass.count_step();

  const UpdatePass::Tensor& tensor = pass.tensor_of(blockIdx.x);
  const i64 start = (blockIdx.x - tensor.first_chunk) * UpdatePass::chunk + threadIdx.x;
  const i64 left = tensor.size - start;
  T* const parameters = static_cast<T*>(tensor.parameter) + start;
  const Gradient* const gradients = static_cast<const Gradient*>(tensor.gradient) + start;
  Wide* const firsts = static_cast<Wide*>(tensor.first) + start;
  Wide* const seconds = static_cast<Wide*>(tensor.second) + start;

  // Every load comes before the first store, so that all are in flight together.
  T parameter[unroll];
  Gradient gradient[unroll];
  Wide first[unroll];
  Wide second[unroll];
#pragma unroll
  for (int i = 0; i < unroll; ++i) {
    if (i * block_threads >= left) continue;
    parameter[i] = parameters[i * block_threads];
    gradient[i] = gradients[i * block_threads];
    if constexpr (state_count(rule) > 0) first[i] = firsts[i * block_threads];
    if constexpr (state_count(rule) > 1) second[i] = seconds[i * block_threads];
  }

  const Updater<rule, Wide> updated(pass);
#pragma unroll
  for (int i = 0; i < unroll; ++i) {
    if (i * block_threads >= left) continue;
    parameters[i * block_threads] = convert<T>(updated(widen(parameter[i]), widen(gradient[i]), first[i], second[i]));
    if constexpr (state_count(rule) > 0) firsts[i * block_threads] = first[i];
    if constexpr (state_count(rule) > 1) seconds[i * block_threads] = second[i];
  }
}

}  // namespace curium::device
