#include <algorithm>
#include <ranges>

#include "transforms/compile/dependencies.hpp"
#include "transforms/compile/map_builder.hpp"
#include "transforms/compile/passes.hpp"

namespace curium::detail {

void drop_dead_code(CommandList& list, std::span<const int> wanted) {
  std::vector<bool> is_live;
  is_live.reserve(list.buffers.size());
  for (const VirtualBuffer& buffer : list.buffers)
    is_live.push_back(buffer.role == VirtualBuffer::Role::External || buffer.role == VirtualBuffer::Role::Result);
  for (const int buffer : wanted) is_live[buffer] = true;
  const auto is_live_output = [&](const RecordedUse& use) {
    return use.is_written && use.buffer != RecordedUse::no_buffer && is_live[use.buffer];
  };
  const auto is_unwanted = [&](const RecordedUse& use) { return use.is_optional && !is_live_output(use); };

  std::vector<RecordedCommand> kept;
  for (RecordedCommand& command : std::views::reverse(list.commands)) {
    if (!command.has_side_effects() && std::ranges::none_of(command.uses, is_live_output)) continue;
    std::ranges::replace_if(command.uses, is_unwanted, RecordedUse{});
    const bool writes_without_reading = is_strided_map(command);
    if (writes_without_reading) {
      MapBuilder pruned(command.kernel()->shape);
      pruned.add(command, is_live_output);
      command = std::move(pruned).finish();
      const Kernel& kernel = *command.kernel();
      for (const ExtraOutput& output : outputs_of(kernel)) {
        const int buffer = command.uses[output.output].buffer;
        if (bytes_of(kernel.size(), kernel.accesses[output.output].dtype) == list.buffers[buffer].bytes)
          is_live[buffer] = false;
      }
    }
    for (const RecordedUse& use : command.uses) {
      if (use.buffer != RecordedUse::no_buffer && !(use.is_written && writes_without_reading))
        is_live[use.buffer] = true;
    }
    kept.push_back(std::move(command));
  }
  std::ranges::reverse(kept);
  list.commands = std::move(kept);
}

}  // namespace curium::detail
