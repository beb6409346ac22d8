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

/// A body of more steps is not unrolled.
inline constexpr std::size_t max_unrolled_steps = 16;

/// The limits of a card that a schedule may follow. None may change the order of a reduction that rounds, since every
/// card gives the same bits.
struct CardLimits {
  int multiprocessors;
  int threads;    ///< resident on one multiprocessor
  int registers;  ///< of one multiprocessor
};

/// The shared-memory tile through which a block reads transposed operands. Its columns lie along the last axis.
struct Tile {
  std::size_t axis = 0;  ///< of its rows: the axis along which those operands are contiguous
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::uint16_t> staged = {};  ///< the accesses that go through the tile
  bool is_flat = false;                    ///< it has whole rows, and vectors run on from one to the next
  /// Blocks are numbered down the columns of tiles. Neighbouring tiles share sectors, so numbering along the shorter
  /// side finds those still in L2.
  bool goes_down_first = false;

  bool is_used() const { return !staged.empty(); }
};

struct Schedule {
  // These shape the source text.
  bool is_small = false;  ///< see small_schedule.hpp
  bool wide_index = false;
  int vector_width = 1;  ///< neighbouring points that a thread computes together
  std::size_t vector_axis = 0;
  std::size_t carry_axes = 1;  ///< how many axes one vector may span; see device::advance
  Tail tail = Tail::None;
  int unroll_factor = 1;  ///< vectors that a thread loads before it uses the first
  UnrollFit unroll_fit = UnrollFit::Any;
  int resident_threads = 0;  ///< if set, __launch_bounds__ asks ptxas for this many threads per SM

  // So do these, for a map.
  Tile tile = {};
  std::size_t line_axis = 0;  ///< the axes from this one on are flattened into a line

  // And these, for a reduction.
  int rows_per_thread = 1;
  int band_rows = 1;  ///< of a column reduction: the rows of the outputs' last axis that a block has a part of
  bool has_short_columns = false;  ///< each thread reduces whole columns, and stores a vector of outputs
  bool narrow_states = false;      ///< a block can use device::Narrow
  bool merges_chunks = false;      ///< blocks merge partial results; that code is a third of the compile time

  int fixed_length = 0;  ///< of a short inner reduction, which is then unrolled

  // And these, for a small kernel.
  std::size_t kept_padding = 0;     ///< axes of length 1 that are put before the kept ones
  std::size_t reduced_padding = 0;  ///< likewise
  int max_run = 1;

  // These are given at launch, though the source has the product of the first two.
  std::int64_t block_x = device::block_threads;
  std::int64_t block_y = 1;
  std::int64_t tiles = 1;
  std::int64_t chunks = 1;
  std::int64_t chunk = 0;
  std::int64_t threads_per_output = 1;
  std::int64_t run = 1;    ///< see device::Extent::run
  std::int64_t width = 1;  ///< see device::Extent::width

  /// For each inner reduction.
  std::vector<Schedule> inner = {};
};

/// The numbers of axes in the source, where there may be more than the kernel has.
struct Ranks {
  Ranks(const Kernel& kernel, const Schedule& schedule)
      : kept(kernel.kept_rank() + schedule.kept_padding),
        outer(kernel.outer_rank() + schedule.kept_padding + schedule.reduced_padding),
        all(kernel.shape.size() + schedule.kept_padding + schedule.reduced_padding) {}

  std::size_t kept;
  std::size_t outer;
  std::size_t all;
};

inline device::Collision collision_of(const Scatter& scatter) {
  switch (scatter.collision) {
    case Scatter::Collision::Add: return device::Collision::Add;
    case Scatter::Collision::Min: return device::Collision::Min;
    case Scatter::Collision::Max: return device::Collision::Max;
    default: return device::Collision::Harmless;
  }
}

bool needs_wide_index(const Kernel& kernel);

/// The schedule that is fastest for the kernel's lengths and alignments.
Schedule schedule_for(const Kernel& kernel, const CardLimits& card);

/// Sets `key` to all that the source text depends on, which is no scalar, length or stride.
void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key);

}  // namespace curium::detail::cuda
