#include "transforms/compile/dependencies.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "types/layout.hpp"

namespace curium::detail {

bool is_map(const RecordedCommand& command) {
  const Kernel* const kernel = command.kernel();
  return kernel != nullptr && !kernel->reduction && !kernel->row_rank && kernel->inner_reductions.empty() &&
         kernel->snippet == nullptr && kernel->calls.empty();
}

bool is_strided_map(const RecordedCommand& command) { return is_map(command) && !command.kernel()->scatter; }

Touch touch_of(const RecordedCommand& command, std::size_t use) {
  const auto& [buffer, offset, is_written, is_optional] = command.uses[use];
  const auto loads = [&](const Step& step) { return step.kind == Step::Kind::Load && step.slot == use; };
  const bool is_strided =
      is_written ? is_strided_map(command) : is_map(command) && std::ranges::any_of(command.kernel()->steps, loads);
  if (!is_strided) return {buffer, 0, INT64_MAX, is_written};
  const Access& access = command.kernel()->accesses[use];
  const Span span = Layout{command.kernel()->shape, access.strides, access.offset}.span();
  return {buffer, offset + bytes_of(span.begin, access.dtype), offset + bytes_of(span.end, access.dtype), is_written};
}

std::vector<Touch> touches_of(const RecordedCommand& command) {
  std::vector<Touch> touches;
  for (std::size_t use = 0; use < command.uses.size(); ++use) {
    if (command.uses[use].buffer != RecordedUse::no_buffer) touches.push_back(touch_of(command, use));
  }
  if (command.has_side_effects()) touches.push_back({Touch::side_effects, 0, 1, true});
  return touches;
}

bool conflict(std::span<const Touch> a, std::span<const Touch> b) {
  return std::ranges::any_of(a, [&](const Touch& one) {
    return std::ranges::any_of(b, [&](const Touch& other) { return one.conflicts_with(other); });
  });
}

std::vector<std::vector<int>> predecessors_of(std::span<const std::vector<Touch>> touches) {
  struct Uses {
    std::vector<int> writer;   ///< the last, if there is one
    std::vector<int> readers;  ///< since then
  };
  std::unordered_map<int, Uses> uses;
  std::vector<std::vector<int>> all(touches.size());
  for (int index = 0; index < std::ssize(touches); ++index) {
    for (const Touch& touch : touches[index]) {
      auto& [writer, readers] = uses[touch.buffer];
      std::ranges::copy(writer, std::back_inserter(all[index]));
      readers.push_back(index);
      if (!touch.is_written) continue;
      std::ranges::copy(std::exchange(readers, {}), std::back_inserter(all[index]));
      writer = {index};
    }
    std::erase(all[index], index);
    std::ranges::sort(all[index], std::greater());
  }
  return all;
}

std::vector<Depth> depths_of(const CommandList& list) {
  std::vector<std::vector<Touch>> touches(list.commands.size());
  std::ranges::transform(list.commands, touches.begin(), touches_of);
  const std::vector<std::vector<int>> predecessors = predecessors_of(touches);
  std::vector<Depth> depths(touches.size());
  int longest = 0;
  for (std::size_t index = 0; index < depths.size(); ++index) {
    for (const int earlier : predecessors[index])
      depths[index].before = std::max(depths[index].before, depths[earlier].before + 1);
    longest = std::max(longest, depths[index].before);
  }
  for (std::size_t index = depths.size(); index-- > 0;) {
    depths[index].longest = longest;
    for (const int earlier : predecessors[index])
      depths[earlier].after = std::max(depths[earlier].after, depths[index].after + 1);
  }
  return depths;
}

}  // namespace curium::detail
