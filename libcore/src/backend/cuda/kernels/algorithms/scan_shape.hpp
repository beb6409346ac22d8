// How the threads of a scan share a row, for the host that counts them and for the kernel.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"

namespace curium::device {

/// What a thread takes from a row at each step.
inline constexpr int scan_step_bytes = 16;

/// A warp.
inline constexpr int max_group_size = 32;

/// How many neighbouring threads share a chunk: the power of two that takes it in one step, if a warp can.
constexpr int scan_group_size(scalar::i64 chunk, scalar::i64 element_bytes) {
  int threads = 1;
  while (threads < max_group_size && scalar::i64{threads} * scan_step_bytes < chunk * element_bytes) threads *= 2;
  return threads;
}

/// The steps that each thread of a single-pass scan takes.
inline constexpr int tile_steps = 8;
inline constexpr int tile_bytes = block_threads * tile_steps * scan_step_bytes;

/// A TileState has up to four 32-bit words, each with a flag beside it.
inline constexpr int tile_state_bytes = 32;

/// A line of a single-pass scan has a TileState for each tile, and then one for each group of `block_threads` tiles.
struct LineTiles {
  i64 tiles;

  constexpr LineTiles(i64 length, i64 element_bytes) : tiles((length * element_bytes + tile_bytes - 1) / tile_bytes) {}

  constexpr i64 states() const { return tiles + tiles / block_threads; }
};

}  // namespace curium::device
