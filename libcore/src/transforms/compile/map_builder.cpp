#include "transforms/compile/map_builder.hpp"

#include <algorithm>
#include <ranges>

#include "ir/loop_nest.hpp"

namespace curium::detail {

namespace {

bool has_access(const Step& step) {
  return step.kind != Step::Kind::Constant && step.kind != Step::Kind::Cast && step.kind != Step::Kind::Apply;
}

}  // namespace

bool is_same_place(const RecordedCommand& a, std::size_t a_use, const RecordedCommand& b, std::size_t b_use) {
  const Access& one = a.kernel()->accesses[a_use];
  const Access& other = b.kernel()->accesses[b_use];
  return a.uses[a_use].buffer == b.uses[b_use].buffer && a.uses[a_use].offset == b.uses[b_use].offset &&
         one.dtype == other.dtype && one.offset == other.offset &&
         (one.strides == other.strides || a.kernel()->size() == 1);
}

std::vector<ExtraOutput> outputs_of(const Kernel& kernel) {
  std::vector<ExtraOutput> outputs{{static_cast<std::uint16_t>(kernel.result), 0}};
  std::ranges::copy(kernel.extra_outputs, std::back_inserter(outputs));
  return outputs;
}

MapBuilder::MapBuilder(const Dims& shape) : built_{{}, Kernel{shape}}, kernel_(std::get<Kernel>(built_.work)) {}

void MapBuilder::add(const RecordedCommand& map, const Filter& is_wanted) {
  const Kernel& kernel = *map.kernel();
  std::vector<ExtraOutput> outputs = outputs_of(kernel);
  if (is_wanted) std::erase_if(outputs, [&](const ExtraOutput& output) { return !is_wanted(map.uses[output.output]); });
  std::vector<bool> is_needed(kernel.steps.size());
  for (const ExtraOutput& output : outputs) {
    for (const std::uint16_t step : steps_for(kernel, output.result)) is_needed[step] = true;
  }

  if (built_.uses.empty()) add_access(map, 0);  // to be replaced by the first output
  std::vector<std::uint16_t> places(kernel.steps.size());
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (!is_needed[index]) continue;
    Step step = kernel.steps[index];
    for (std::uint16_t& input : std::span(step.inputs).first(step.used_inputs().size())) input = places[input];
    places[index] = add_step(map, step);
  }
  for (const auto& [result, output] : outputs) {
    const auto earlier = std::ranges::find_if(
        outputs_, [&](const ExtraOutput& own) { return is_same_place(built_, own.output, map, output); });
    if (earlier != outputs_.end()) {
      earlier->result = places[result];
    } else if (outputs_.empty()) {
      kernel_.accesses.front() = kernel.accesses[output];
      built_.uses.front() = map.uses[output];
      outputs_.push_back({places[result], 0});
    } else {
      outputs_.push_back({places[result], add_access(map, output)});
    }
  }
  if (map.origin != 0) built_.origin = map.origin;
}

RecordedCommand MapBuilder::finish() && {
  kernel_.result = outputs_.front().result;
  kernel_.extra_outputs.assign(outputs_.begin() + 1, outputs_.end());
  collapse_axes(kernel_);
  return std::move(built_);
}

/// The step's inputs are this builder's, and its slots the map's.
std::uint16_t MapBuilder::add_step(const RecordedCommand& map, Step step) {
  for (const auto& [result, output] : outputs_) {
    if (step.kind == Step::Kind::Load && is_same_place(built_, output, map, step.slot)) return result;
  }
  const auto same = std::ranges::find_if(kernel_.steps, [&](const Step& own) { return is_same_step(own, map, step); });
  if (same != kernel_.steps.end()) return static_cast<std::uint16_t>(same - kernel_.steps.begin());

  const auto add_constant = [&](std::uint16_t slot) {
    kernel_.constants.push_back(map.kernel()->constants[slot]);
    return static_cast<std::uint16_t>(kernel_.constants.size() - 1);
  };
  if (step.kind == Step::Kind::Random)
    step.stream = step.loads_stream ? add_access(map, step.stream) : add_constant(step.stream);
  if (step.kind == Step::Kind::Constant) step.slot = add_constant(step.slot);
  if (has_access(step)) step.slot = add_access(map, step.slot);
  kernel_.steps.push_back(step);
  return static_cast<std::uint16_t>(kernel_.steps.size() - 1);
}

std::uint16_t MapBuilder::add_access(const RecordedCommand& map, std::size_t use) {
  kernel_.accesses.push_back(map.kernel()->accesses[use]);
  built_.uses.push_back(map.uses[use]);
  return static_cast<std::uint16_t>(built_.uses.size() - 1);
}

bool MapBuilder::is_same_step(const Step& own, const RecordedCommand& map, const Step& step) const {
  if (own.kind != step.kind || own.dtype != step.dtype || own.op != step.op ||
      !std::ranges::equal(own.used_inputs(), step.used_inputs()))
    return false;
  const auto is_same_constant = [&](std::uint16_t a, std::uint16_t b) {
    return kernel_.constants[a].bytes == map.kernel()->constants[b].bytes;
  };
  if (step.kind == Step::Kind::Constant) return is_same_constant(own.slot, step.slot);
  if (has_access(step) && !is_same_place(built_, own.slot, map, step.slot)) return false;
  if (step.kind != Step::Kind::Random) return true;
  return own.loads_stream == step.loads_stream &&
         (step.loads_stream ? is_same_place(built_, own.stream, map, step.stream)
                            : is_same_constant(own.stream, step.stream));
}

}  // namespace curium::detail
