#include <algorithm>
#include <optional>

#include "transforms/compile/dependencies.hpp"
#include "transforms/compile/map_builder.hpp"
#include "transforms/compile/passes.hpp"

namespace curium::detail {

namespace {

// These keep a kernel's compile short, and its values in registers.
constexpr std::size_t max_fused_steps = 160;
constexpr std::size_t max_fused_accesses = 32;
constexpr std::size_t max_fused_outputs = 8;
constexpr std::size_t max_fused_rank = 6;

/// A shape from which both come by merging axes, if there is one. They have one size.
std::optional<Dims> common_refinement(const Dims& a, const Dims& b) {
  std::vector<std::int64_t> ends{product(a)};
  for (const Dims* shape : {&a, &b}) {
    for (std::size_t axis = 1; axis < shape->size(); ++axis)
      ends.push_back(product({shape->begin() + axis, shape->end()}));
  }
  std::ranges::sort(ends, std::greater());
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  if (ends.size() > max_fused_rank) return std::nullopt;
  ends.push_back(1);
  Dims refined;
  for (std::size_t axis = 0; axis + 1 < ends.size(); ++axis) {
    if (ends[axis] % ends[axis + 1] != 0) return std::nullopt;
    refined.push_back(ends[axis] / ends[axis + 1]);
  }
  return refined;
}

/// The same map over a loop nest whose axes divide its own.
RecordedCommand over_shape(RecordedCommand map, const Dims& shape) {
  Kernel& kernel = std::get<Kernel>(map.work);
  for (Access& access : kernel.accesses) {
    Dims strides = shape;
    std::size_t own = kernel.shape.size() - 1;
    std::int64_t covered = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      if (covered == kernel.shape[own] && own > 0) {
        --own;
        covered = 1;
      }
      strides[axis] = access.strides[own] * covered;
      covered *= shape[axis];
    }
    access.strides = strides;
  }
  kernel.shape = shape;
  return map;
}

enum class Sharing : std::uint8_t { Nothing, Points, AcrossPoints };

/// What two maps with one loop nest have in common.
Sharing sharing_of(const RecordedCommand& a, const RecordedCommand& b) {
  Sharing sharing = Sharing::Nothing;
  for (std::size_t a_use = 0; a_use < a.uses.size(); ++a_use) {
    for (std::size_t b_use = 0; b_use < b.uses.size(); ++b_use) {
      if (a.uses[a_use].buffer != b.uses[b_use].buffer || a.uses[a_use].buffer == RecordedUse::no_buffer) continue;
      const Touch one = touch_of(a, a_use);
      const Touch other = touch_of(b, b_use);
      if (std::max(one.end, other.end) < INT64_MAX && is_same_place(a, a_use, b, b_use)) {
        sharing = Sharing::Points;
      } else if (one.conflicts_with(other)) {
        return Sharing::AcrossPoints;
      }
    }
  }
  return sharing;
}

/// The CPU stores such an output from where it lies, which another output may have overwritten by then.
bool copies_what_it_writes(const RecordedCommand& map) {
  return std::ranges::any_of(outputs_of(*map.kernel()), [&](const ExtraOutput& output) {
    const Step& step = map.kernel()->steps[output.result];
    return step.kind == Step::Kind::Load && std::ranges::any_of(map.uses, [&](const RecordedUse& use) {
             return use.is_written && use.buffer == map.uses[step.slot].buffer;
           });
  });
}

/// `is_next` says that nothing runs between the two.
std::optional<RecordedCommand> fused(const RecordedCommand& first, const RecordedCommand& second, bool is_next,
                                     std::span<const VirtualBuffer> buffers) {
  if (!is_strided_map(first) || first.kernel()->size() != second.kernel()->size()) return std::nullopt;
  const bool is_small = second.kernel()->size() <= max_hoisted_size;
  if (!is_small && !is_next && !writes_only_externals(second, buffers)) return std::nullopt;
  const std::optional<Dims> shape = common_refinement(first.kernel()->shape, second.kernel()->shape);
  if (!shape) return std::nullopt;
  const RecordedCommand a = over_shape(first, *shape);
  const RecordedCommand b = over_shape(second, *shape);
  const Sharing sharing = sharing_of(a, b);
  if (sharing == Sharing::AcrossPoints || (sharing == Sharing::Nothing && !is_small)) return std::nullopt;

  MapBuilder builder(*shape);
  builder.add(a);
  builder.add(b);
  RecordedCommand both = std::move(builder).finish();
  const Kernel& kernel = *both.kernel();
  const bool fits = kernel.steps.size() <= max_fused_steps && kernel.accesses.size() <= max_fused_accesses &&
                    kernel.extra_outputs.size() < max_fused_outputs;
  return fits && !copies_what_it_writes(both) ? std::optional(std::move(both)) : std::nullopt;
}

}  // namespace

bool writes_only_externals(const RecordedCommand& command, std::span<const VirtualBuffer> buffers) {
  return std::ranges::all_of(command.uses, [&](const RecordedUse& use) {
    return !use.is_written || buffers[use.buffer].role == VirtualBuffer::Role::External;
  });
}

/// Each map moves up, past what it does not depend on, and joins the maps that it meets.
void fuse_maps(CommandList& list) {
  struct Entry {
    RecordedCommand command;
    std::vector<Touch> touches;
    Depth depth;
  };
  const std::vector<Depth> depths = depths_of(list);
  std::vector<Entry> done;
  for (std::size_t number = 0; number < depths.size(); ++number) {
    Entry own{std::move(list.commands[number]), {}, depths[number]};
    own.touches = touches_of(own.command);
    std::size_t place = done.size();
    const std::size_t furthest = is_strided_map(own.command) ? place - std::min(place, look_back) : place;
    for (std::size_t index = place; index-- > furthest;) {
      const Entry& earlier = done[index];
      const bool depends = conflict(earlier.touches, own.touches);
      std::optional<RecordedCommand> both;
      if (depends || earlier.depth.may_join(own.depth))
        both = fused(earlier.command, own.command, index + 1 == place, list.buffers);
      if (!both && depends) break;
      if (!both) continue;
      own = {std::move(*both), {}, own.depth.joined(earlier.depth)};
      own.touches = touches_of(own.command);
      done.erase(done.begin() + index);
      place = index;
    }
    done.insert(done.begin() + place, std::move(own));
  }
  list.commands.clear();
  for (Entry& entry : done) list.commands.push_back(std::move(entry.command));
}

}  // namespace curium::detail
