#include "transforms/compile/planning.hpp"

#include <algorithm>

#include "runtime/recording/exchange.hpp"
#include "transforms/compile/passes.hpp"

namespace curium::detail {

namespace {

/// What running branches side by side may cost in memory.
constexpr std::int64_t most_bytes_for_branches = std::int64_t{1} << 18;

/// Places the parameters, the constants that are used, and the bindings.
ArenaLayout lay_out_fixed(const TracedCommands& traced, ExecutionPlan& plan) {
  ArenaLayout layout{std::vector<Placement>(traced.list.buffers.size())};
  for (const int buffer : traced.parameters)
    layout.places[buffer].offset = std::exchange(layout.bytes, layout.bytes + std::int64_t{sizeof(Element)});
  plan.bindings.push_back({Binding::Kind::Arena, 0, /*is_written=*/true});
  for (const auto& [binding, buffer] : traced.bindings) {
    layout.places[buffer].binding = static_cast<int>(plan.bindings.size());
    plan.bindings.push_back(binding);
  }

  plan.parameter_count = traced.parameters.size();
  if (!traced.status.empty()) plan.status.emplace();
  plan.constants_offset = round_up(Exchange::most_message_bytes(plan), arena_alignment);
  std::vector<bool> is_placed(traced.list.buffers.size());
  for (const RecordedCommand& command : traced.list.commands) {
    for (const RecordedUse& use : command.uses) {
      if (use.buffer == RecordedUse::no_buffer || traced.list.buffers[use.buffer].contents.empty() ||
          is_placed[use.buffer])
        continue;
      is_placed[use.buffer] = true;
      plan.constants.resize(round_up(std::ssize(plan.constants), arena_alignment));
      layout.places[use.buffer].offset = plan.constants_offset + std::ssize(plan.constants);
      plan.constants += traced.list.buffers[use.buffer].contents;
    }
  }
  layout.bytes = plan.constants_offset + std::ssize(plan.constants);
  return layout;
}

/// A temporary in a result's memory keeps its commands out of a graph, so results lend theirs only if that saves some.
ArenaLayout smallest_layout(std::span<const PlannedLaunch> launches, const TracedCommands& traced,
                            const ArenaLayout& fixed, const Capabilities& capabilities) {
  const std::int64_t least_lent = capabilities.launches_graphs ? least_unstaged_bytes : 1;
  ArenaLayout apart = lay_out_arena(launches, traced.list.buffers, traced.status, fixed, INT64_MAX);
  ArenaLayout lent = lay_out_arena(launches, traced.list.buffers, traced.status, fixed, least_lent);
  return std::move(lent.bytes < apart.bytes ? lent : apart);
}

void bind_uses(std::span<PlannedLaunch> launches, const ArenaLayout& layout) {
  for (PlannedLaunch& launch : launches) {
    for (RecordedCommand& command : launch.commands) {
      for (RecordedUse& use : command.uses) {
        if (use.buffer == RecordedUse::no_buffer) continue;
        const Placement place = layout.places[use.buffer];
        use = {place.binding, place.offset + use.offset, use.is_written};
      }
    }
  }
}

}  // namespace

ExecutionPlan plan_execution(TracedCommands traced, const Capabilities& capabilities) {
  CommandList& list = traced.list;
  // Fusing leaves outputs that nothing reads any more, and dropping those makes room to fuse again.
  drop_dead_code(list, traced.status);
  for (std::size_t count = SIZE_MAX; list.commands.size() < count;) {
    count = list.commands.size();
    fuse_maps(list);
    drop_dead_code(list, traced.status);
  }

  ExecutionPlan plan;
  const ArenaLayout fixed = lay_out_fixed(traced, plan);
  if (capabilities.launches_graphs) {
    plan.launches = group_small_maps(list);
  } else {
    for (RecordedCommand& command : list.commands) plan.launches.emplace_back().commands.push_back(std::move(command));
  }
  ArenaLayout layout = smallest_layout(plan.launches, traced, fixed, capabilities);
  if (capabilities.launches_graphs) {
    assign_branches(plan.launches, list.buffers);
    if (ArenaLayout spread = smallest_layout(plan.launches, traced, fixed, capabilities);
        spread.bytes <= layout.bytes + most_bytes_for_branches) {
      layout = std::move(spread);
    } else {
      for (PlannedLaunch& launch : plan.launches) launch = {std::move(launch.commands)};
    }
  }

  bind_uses(plan.launches, layout);
  plan.bindings.front().bytes =
      std::max<std::int64_t>(layout.bytes, 1);  // it also orders the replays of several streams
  if (!traced.status.empty())
    plan.status = {layout.places[traced.status[0]].offset, layout.places[traced.status[1]].offset};
  return plan;
}

}  // namespace curium::detail
