#include "transforms/compile/dependencies.hpp"

#include <algorithm>
#include "types/layout.hpp"

namespace curium::detail {

bool is_map(const RecordedCommand& command) {
  const Kernel* const kernel = command.kernel();
  return kernel != nullptr && !kernel->reduction && !kernel->row_rank && kernel->inner_reductions.empty() && kernel->snippet == nullptr;
}

bool is_strided_map(const RecordedCommand& command) { return is_map(command) && !command.kernel()->scatter; }

Touch touch_of(const RecordedCommand& command, std::size_t use) {
  const auto& [buffer, offset, is_written] = command.uses[use];
  const auto loads = [&](const Step& step) { return step.kind == Step::Kind::Load && step.slot == use; };
  const bool is_strided = is_written ? is_strided_map(command) : is_map(command) && std::ranges::any_of(command.kernel()->steps, loads);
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

}  // namespace curium::detail
