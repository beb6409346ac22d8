// How a kernel is laid over the GPU's threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "backend/cuda/kernels/arguments.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cuda {

using device::Tail;
using device::UnrollFit;

/// Leaves a 32-bit index room to run past the end by a few blocks.
inline constexpr std::int64_t max_narrow_index = std::int64_t{1} << 30;

inline constexpr std::int64_t loads_in_flight = 4;

/// A longer body is not repeated for an unrolled iteration.
inline constexpr std::size_t max_unrolled_steps = 16;

/// A block's part of a map that has transposed operands. Its columns lie along the last axis.
struct Tile {
  std::size_t axis = 0;  ///< of its rows, along which the memory of those operands runs
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::uint16_t> staged = {};  ///< their accesses
  bool is_flat = false;                    ///< it has whole rows, and vectors run on from one to the next
  /// Neighbouring blocks have tiles one below the other. Tiles share sectors with their neighbours on all sides, so
  /// blocks go the short way, which comes back to those while they are in the cache.
  bool goes_down_first = false;

  bool is_used() const { return !staged.empty(); }
};

struct Schedule {
  // These shape the source text.
  bool wide_index = false;
  int vector_width = 1;  ///< neighbouring points that a thread computes together
  std::size_t vector_axis = 0;
  std::size_t carry_axes = 1;  ///< that a vector may carry through, as device::advance does
  Tail tail = Tail::None;
  int unroll_factor = 1;  ///< vectors that a thread loads before it uses the first
  UnrollFit unroll_fit = UnrollFit::Any;
  int resident_threads = 0;  ///< if set, the assembler shares a multiprocessor's registers among so many

  // So do these, for a map.
  Tile tile = {};
  std::size_t line_axis = 0;  ///< the first of those whose points are shared out together

  // And these, for a reduction.
  int rows_per_thread = 1;
  bool has_short_columns = false;  ///< a thread has whole ones, and writes their outputs as a vector
  bool narrow_states = false;      ///< a block can use device::Narrow
  bool merges_chunks = false;      ///< the code for that takes a third of a compile

  // These are given at launch, though the source has the product of the first two.
  std::int64_t block_x = device::block_threads;
  std::int64_t block_y = 1;
  std::int64_t tiles = 1;
  std::int64_t chunks = 1;
  std::int64_t chunk = 0;
  std::int64_t threads_per_output = 1;
  std::int64_t width = 1;  ///< as in device::Extent

  /// For each inner reduction.
  std::vector<Schedule> inner = {};
};

Schedule schedule_for(const Kernel& kernel);

/// Sets `key` to all that the source text depends on, which is no scalar, length or stride.
void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key);

}  // namespace curium::detail::cuda
