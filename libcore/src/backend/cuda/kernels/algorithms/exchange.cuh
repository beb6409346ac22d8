// The first and last kernels of a compiled function's graph: see runtime/recording/exchange.hpp.
#pragma once

#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

/// It takes one block.
inline void deliver(const DeliveryPass& pass) {
  if (pass.ring == nullptr) {
    if (threadIdx.x < pass.count) pass.destination[threadIdx.x] = pass.words[threadIdx.x];
    return;
  }
  const i64 number = *pass.received;
  const volatile u64* const message = pass.ring + (number % pass.slots * pass.count);
  for (i64 word = threadIdx.x; word < pass.count; word += block_threads) pass.destination[word] = message[word];
  __syncthreads();
  if (threadIdx.x == 0) *pass.received = number + 1;
}

/// The first block sets the error flag. After it, each thread copies one piece of a move.
inline void exchange(const ExchangePass& pass) {
  if (blockIdx.x == 0) {
    if (threadIdx.x != 0 || pass.report == nullptr || *pass.failure == 0) return;
    ErrorFlag& flag = *pass.report->flag;
    flag.failure = *pass.failure;
    flag.offender = *pass.offender;
    __threadfence_system();
    *static_cast<volatile i64*>(&flag.replay) = pass.report->replay;
    return;
  }

  i64 first = (thread_number() - block_threads) * ExchangePass::piece_bytes;
  for (int index = 0; index < pass.move_count; ++index) {
    const ExchangePass::Move& move = pass.moves[index];
    if (first >= move.bytes) {
      first -= move.pieces() * ExchangePass::piece_bytes;
      continue;
    }
    u8* const destination = static_cast<u8*>(pass.is_outward ? *move.outside : move.staged) + first;
    const u8* const source = static_cast<const u8*>(pass.is_outward ? move.staged : *move.outside) + first;
    if (first + ExchangePass::piece_bytes <= move.bytes) {
      *reinterpret_cast<int4*>(destination) = *reinterpret_cast<const int4*>(source);
    } else {
      for (int byte = 0; first + byte < move.bytes; ++byte) destination[byte] = source[byte];
    }
    return;
  }
}

}  // namespace curium::device
