// How a kernel is laid over the GPU's threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "backend/fold_cut.hpp"
#include "backend/kernel.hpp"

namespace curium::detail::cuda {

/// As device::Walk.
enum class Walk : std::uint8_t { Packed, Uniform, Strided, Streamed };

struct Schedule {
  // These shape the source text.
  bool wide_index = false;
  int lanes = 1;  ///< neighbouring points that a thread computes together
  std::size_t lane_axis = 0;
  std::size_t tile_axis = 0;    ///< of a map: where a transposed operand's memory runs, or else the last axis
  bool packs_straddle = false;  ///< a pack may cross the end of that axis
  int batch = 1;                ///< packs that a fold loads before it uses the first

  // These are given at launch.
  std::int64_t block_x = 1;
  std::int64_t block_y = 1;
  std::int64_t tiles = 1;
  std::int64_t chunks = 1;
  std::int64_t chunk = 0;

  /// For each inner fold. Its `block_x` is how many threads would share an output if it ran alone.
  std::vector<Schedule> inner = {};

  Walk walk_of(const Kernel& kernel, const Access& access) const;
};

Schedule schedule_for(const Kernel& kernel);

/// Sets `key` to all that the source text depends on, which is no scalar, length or stride.
void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key);

}  // namespace curium::detail::cuda
