// How a GPU shares a fold out among its threads, which is its order of summation.
#pragma once

#include <cstdint>

#include "curium/dtype.hpp"

namespace curium::detail {

/// A fold is cut into chunks until it has about this many blocks. It is no function of the GPU's size.
inline constexpr std::int64_t fold_blocks = 1024;
inline constexpr std::int64_t fold_block_threads = 256;

/// The most outputs that one block has, where a fold is cut into chunks.
inline constexpr std::int64_t max_tile_outputs = 256;

struct FoldCut {
  std::int64_t lanes;            ///< elements in a pack, which lies along whichever of the two is faster in memory
  std::int64_t points_per_pack;  ///< of the reduced ones
  std::int64_t sharers;          ///< threads of a block that take one output's packs in turn
  std::int64_t tiles;            ///< blocks that it takes to cover the outputs
  std::int64_t chunks;           ///< blocks that share a tile
  std::int64_t chunk;            ///< reduced points of each
};

/// `along_rows` says that the reduced points are the faster in memory.
FoldCut cut_fold(std::int64_t outputs, std::int64_t reduced, bool along_rows, DType dtype);

}  // namespace curium::detail
