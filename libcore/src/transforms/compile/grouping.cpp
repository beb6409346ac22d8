#include <algorithm>

#include "transforms/compile/dependencies.hpp"
#include "transforms/compile/passes.hpp"

namespace curium::detail {

namespace {

// These keep the launch's parameter within the 32 KiB that CUDA allows.
constexpr std::size_t max_grouped_maps = 8;
constexpr std::size_t max_grouped_accesses = 128;
constexpr std::size_t max_grouped_rank = 4;

struct Group {
  PlannedLaunch launch;
  std::vector<Touch> touches;
  bool is_open;
  Depth depth;

  bool has_room_for(const RecordedCommand& command) const {
    std::size_t accesses = command.uses.size();
    for (const RecordedCommand& member : launch.commands) accesses += member.uses.size();
    return is_open && launch.commands.size() < max_grouped_maps && accesses <= max_grouped_accesses;
  }
};

bool is_groupable(const RecordedCommand& command, std::span<const VirtualBuffer> buffers) {
  if (!is_map(command) || command.kernel()->shape.size() > max_grouped_rank) return false;
  const std::int64_t size = command.kernel()->size();
  return size <= max_hoisted_size || (size < least_tuned_size && writes_only_externals(command, buffers));
}

}  // namespace

std::vector<PlannedLaunch> group_small_maps(CommandList& list) {
  std::vector<Group> groups;
  const std::vector<Depth> depths = depths_of(list);
  for (std::size_t number = 0; number < depths.size(); ++number) {
    RecordedCommand& command = list.commands[number];
    const std::vector<Touch> touches = touches_of(command);
    const bool may_join = is_groupable(command, list.buffers);
    Group* home = nullptr;
    const std::size_t furthest = may_join ? groups.size() - std::min(groups.size(), look_back) : groups.size();
    for (std::size_t index = groups.size(); index-- > furthest;) {
      if (conflict(groups[index].touches, touches)) break;
      if (groups[index].has_room_for(command) && groups[index].depth.may_join(depths[number])) home = &groups[index];
    }
    if (home == nullptr) home = &groups.emplace_back(Group{{}, {}, may_join, depths[number]});
    home->depth = home->depth.joined(depths[number]);
    home->launch.commands.push_back(std::move(command));
    std::ranges::copy(touches, std::back_inserter(home->touches));
  }
  std::vector<PlannedLaunch> launches;
  launches.reserve(groups.size());
  for (Group& group : groups) launches.push_back(std::move(group.launch));
  return launches;
}

}  // namespace curium::detail
