// How a kernel is laid over the GPU's threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "backend/cuda/device/arguments.hpp"
#include "backend/kernel.hpp"

namespace curium::detail::cuda {

using device::Tail;
using device::Walk;

/// How a pack is read through one access.
struct Reading {
  Walk walk = Walk::Packed;
  bool breaks = false;           ///< the walk holds only as far as the end of the lane axis
  bool breaks_once = false;      ///< and the rest of the pack lies along that axis too
  std::uint16_t still_axes = 0;  ///< a bit for each of the first axes, if it does not move along that
};

struct Schedule {
  // These shape the source text.
  bool wide_index = false;
  int lanes = 1;  ///< neighbouring points that a thread computes together
  std::size_t lane_axis = 0;
  std::size_t pack_axes = 1;  ///< that a pack may carry through, as device::advance does
  Tail tail = Tail::None;
  int batch = 1;                   ///< packs that a thread loads before it uses the first
  std::size_t tile_axis = 0;       ///< of a map: where a transposed operand's memory runs, or else the last axis
  std::size_t line_axis = 0;       ///< of a map: the first of those whose points are cut into packs together
  int rows_per_thread = 1;         ///< of a fold along rows
  bool narrow_states = false;      ///< a block of a fold can use device::Narrow
  bool merges_chunks = false;      ///< a fold has the code for that, which takes a third of its compile
  bool has_short_columns = false;  ///< a thread of a fold has whole columns, and writes their outputs as a pack
  int resident_blocks = 0;         ///< if set, so many that share a multiprocessor may use all of its registers

  // These are given at launch, though the source has the product of the first two.
  std::int64_t block_x = device::block_threads;
  std::int64_t block_y = 1;
  std::int64_t tiles = 1;
  std::int64_t chunks = 1;
  std::int64_t chunk = 0;
  std::int64_t sharers = 1;
  std::int64_t width = 1;  ///< as in device::Extent

  /// For each inner fold.
  std::vector<Schedule> inner = {};

  Reading reading_of(const Kernel& kernel, const Access& access) const;
};

Schedule schedule_for(const Kernel& kernel);

/// Sets `key` to all that the source text depends on, which is no scalar, length or stride.
void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key);

}  // namespace curium::detail::cuda
