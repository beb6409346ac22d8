// What turns a trace's commands into a plan, in the order in which they run. None changes a bit of a result.
#pragma once

#include <span>
#include <vector>

#include "runtime/recording/execution_plan.hpp"

namespace curium::detail {

/// How many commands back a pass looks for one to join, which keeps its time linear.
inline constexpr std::size_t look_back = 64;
/// A map of up to so many points may run earlier than it was recorded, although its outputs then live longer.
inline constexpr std::int64_t max_hoisted_size = std::int64_t{1} << 16;

/// Drops the commands, the outputs of maps and the optional outputs that lead to no external buffer, no result and none
/// of `wanted`.
void drop_dead_code(CommandList& list, std::span<const int> wanted);

/// Joins strided maps of one size, where each point of one needs only the same point of the other.
void fuse_maps(CommandList& list);

/// Whether all that the command writes is external, so that running it earlier takes no memory.
bool writes_only_externals(const RecordedCommand& command, std::span<const VirtualBuffer> buffers);

/// Gives small maps that do not depend on each other one launch.
std::vector<PlannedLaunch> group_small_maps(CommandList& list);

/// Spreads launches over branches, where a GPU would finish sooner.
void assign_branches(std::span<PlannedLaunch> launches, std::span<const VirtualBuffer> buffers);

/// A place in one of an ExecutionPlan's bindings.
struct Placement {
  int binding = 0;
  std::int64_t offset = 0;
};

struct ArenaLayout {
  std::vector<Placement> places;  ///< for each buffer
  std::int64_t bytes = 0;
};

/// Gives memory to the temporaries, from `start` on in the arena, so that those whose lives do not overlap share it.
/// They may also lie in a result of `least_lent_bytes` that has yet to be written. `places` has the other buffers'.
ArenaLayout lay_out_arena(std::span<const PlannedLaunch> launches, std::span<const VirtualBuffer> buffers,
                          std::span<const int> wanted, ArenaLayout start, std::int64_t least_lent_bytes);

/// Of a buffer that a library may get. It is the same as an allocation's, so that the library takes the same way.
inline constexpr std::int64_t arena_alignment = 256;

}  // namespace curium::detail
