#pragma once

#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

/// The first block takes the words and the alarm. After it, each thread copies one piece of a move.
inline void exchange(const ExchangePass& pass) {
  if (blockIdx.x == 0) {
    if (threadIdx.x < pass.word_count) pass.word_destination[threadIdx.x] = pass.words[threadIdx.x];
    if (threadIdx.x != 0 || pass.alarm == nullptr || *pass.failure == 0) return;
    pass.alarm->failure = *pass.failure;
    pass.alarm->offender = *pass.offender;
    __threadfence_system();
    *static_cast<volatile i64*>(&pass.alarm->replay) = pass.replay;
    return;
  }

  i64 first = (thread_number() - block_threads) * ExchangePass::piece_bytes;
  for (int index = 0; index < pass.move_count; ++index) {
    const ExchangePass::Move& move = pass.moves[index];
    if (first >= move.bytes) {
      first -= move.pieces() * ExchangePass::piece_bytes;
      continue;
    }
    u8* const destination = static_cast<u8*>(move.destination) + first;
    const u8* const source = static_cast<const u8*>(move.source) + first;
    if (first + ExchangePass::piece_bytes <= move.bytes) {
      *reinterpret_cast<int4*>(destination) = *reinterpret_cast<const int4*>(source);
    } else {
      for (int byte = 0; first + byte < move.bytes; ++byte) destination[byte] = source[byte];
    }
    return;
  }
}

}  // namespace curium::device
