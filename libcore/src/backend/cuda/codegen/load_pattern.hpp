// How a schedule's vectors are read through one access.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

using device::LoadPattern;

/// How a vector is loaded if it may cross the end of a row whose next row is not adjacent in memory.
enum class RowCrossing : std::uint8_t {
  Never,
  Hoisted,  ///< every vector is loaded component by component, since that is done once for a whole loop
  Blended,  ///< every vector is loaded in two parts, since a warp would nearly always take both sides of a branch
  Once,     ///< it branches, and is loaded in two parts
  Often,    ///< it branches, and is loaded component by component
};

struct LoadPlan {
  LoadPattern pattern = LoadPattern::Vectorized;
  RowCrossing crossing = RowCrossing::Never;
  std::uint16_t still_axes = 0;  ///< a bit for each leading axis along which the stride is 0
  int depth = 1;                 ///< if it is staged, the rows of its tile that one load fills

  bool branches() const { return crossing == RowCrossing::Once || crossing == RowCrossing::Often; }
};

LoadPlan plan_load(const Kernel& kernel, const Schedule& schedule, std::uint16_t slot);

/// For each step, whether it is a gather whose vectors lie side by side in memory, as those of `table[rows, true]` do.
/// It is empty if there is none.
std::vector<bool> row_gathers(const Kernel& kernel, const Schedule& schedule);

/// Whether a map can write each of its vectors through the access in one aligned store.
bool stores_vectors(const Kernel& kernel, const Schedule& schedule, std::uint16_t slot);

/// Whether the access, which has unit stride through a vector, is aligned wherever `other` is, or without one, wherever
/// a whole number of vectors has gone before.
bool is_aligned(const Kernel& kernel, const Schedule& schedule, const Access& access, const Access* other = nullptr);

/// The elements of the kernel's widest type in a 16-byte load.
std::int64_t vector_width_of_widest_step(const Kernel& kernel);

}  // namespace curium::detail::cuda
