// How a schedule's packs are read through one access.
#pragma once

#include <cstdint>

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

using device::Walk;

/// Whether a walk ends with the lane axis, and what a pack does that goes on.
enum class Break : std::uint8_t {
  Never,
  Hoisted,  ///< every pack is loaded lane by lane, since that is done once for a whole loop
  Blended,  ///< every pack is loaded in two parts, since a warp would nearly always take both sides of a branch
  Once,     ///< it branches, and is loaded in two parts
  Often,    ///< it branches, and is loaded lane by lane
};

struct Reading {
  Walk walk = Walk::Packed;
  Break breaks = Break::Never;
  std::uint16_t still_axes = 0;  ///< a bit for each of the first axes, if it does not move along that
  int depth = 1;                 ///< if it is staged, the rows of its tile that one load fills

  bool branches() const { return breaks == Break::Once || breaks == Break::Often; }
};

Reading reading_of(const Kernel& kernel, const Schedule& schedule, std::uint16_t slot);

/// Whether the access, which has unit stride through a pack, is aligned wherever `other` is, or without one, wherever a
/// whole number of packs has gone before.
bool is_aligned(const Kernel& kernel, const Schedule& schedule, const Access& access, const Access* other = nullptr);

/// As many as fill a pack of the kernel's widest type.
std::int64_t lanes_of_widest_step(const Kernel& kernel);

}  // namespace curium::detail::cuda
