#include "backend/cuda/codegen.hpp"

#include <array>
#include <numeric>
#include <string_view>

#include "backend/cuda/snippet_source.hpp"
#include "backend/loop_nest.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view source_pattern = R"(#include "backend/cuda/device/{}.cuh"
{}
namespace curium::device {{

struct Nest {{
  using Index = {};
  static constexpr int rank = {};
  using Arguments = device::Arguments<rank, {}, {}>;
  struct Row {{{} }};
}};
{}
extern "C" __global__ void __launch_bounds__(block_threads) {}(const __grid_constant__ Nest::Arguments in) {{
  {};
}}

}}
)";

/// The kernel's own results are one Body, and what each inner fold reduces is another.
constexpr std::string_view body_pattern = R"(
struct {} : Nest {{
  using Result = {};
  static constexpr int lanes = {}, lane_axis = {}, batch = {};
{}
  template <int Lanes>
  static __forceinline__ Pack<Result, Lanes> at(const Arguments& in, const Point<Index, rank>& point, const Row& row = {{}}) {{
{}    Pack<Result, Lanes> results;
#pragma unroll
    for (int i = 0; i < Lanes; ++i) {{
{}      results.lane[i] = {};
    }}
{}    return results;
  }}
}};
)";

/// `outer` is the kernel's own schedule, and `schedule` that or an inner fold's.
std::string load_statement(const Kernel& kernel, const Schedule& outer, const Schedule& schedule, const Step& step) {
  constexpr std::array walk_names{"Packed", "Uniform", "Strided", "Streamed"};
  const Access& access = kernel.accesses[step.slot];
  const bool is_random = step.kind == Step::Kind::Random;
  const bool serves_every_lane = kernel.fold && &schedule != &outer && outer.walk_of(kernel, access) == Walk::Uniform;
  return message("    const auto pack{0} = {1}<{2}, Lanes, Walk::{3}, lane_axis>(in.accesses[{0}], {4}{5});\n",
                 step.slot, is_random ? "load_random" : "load", element_type_name(step.dtype),
                 walk_names.at(static_cast<std::size_t>(schedule.walk_of(kernel, access))),
                 serves_every_lane ? message("anywhere_along<{}>(point)", outer.lane_axis) : "point",
                 is_random ? message(", in.constants[{}]", step.stream) : "");
}

std::string expression(const Kernel& kernel, const Step& step) {
  const std::string_view type = element_type_name(step.dtype);
  std::string inputs;
  for (const std::uint16_t input : step.used_inputs())
    inputs += message("{}widen(v{})", inputs.empty() ? "" : ", ", input);
  switch (step.kind) {
    case Step::Kind::Load:
    case Step::Kind::Random: return message("pack{}.lane[i]", step.slot);
    case Step::Kind::Position: return message("position<lane_axis>(in.accesses[{}], point, i)", step.slot);
    case Step::Kind::Constant: return message("constant<{}>(in.constants[{}])", type, step.slot);
    case Step::Kind::Gather: return message("element<{}>(in.accesses[{}], {})", type, step.slot, inputs);
    case Step::Kind::Cast: return message("convert<{}>({})", type, inputs);
    case Step::Kind::Fold: return message(kernel.row_rank ? "row.fold{}" : "fold{}.lane[i]", step.slot);
    case Step::Kind::Apply: break;
  }
  return message("convert<{}>(scalar::{}({}))", type, step.op, inputs);
}

std::string body_source(std::string_view name, const Kernel& kernel, const Schedule& outer, const Schedule& schedule,
                        const std::vector<std::uint16_t>& steps, std::string_view traits, const Ending& ending) {
  std::string loads;
  std::string values;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (step.is_read_in_packs()) loads += load_statement(kernel, outer, schedule, step);
    if (step.kind == Step::Kind::Fold && kernel.fold) {
      loads += message("    const auto fold{0} = fold_alone<Inner{0}, Lanes, lane_axis>(in, point);\n", step.slot);
    }
    values += message("      const {} v{} = {};\n", element_type_name(step.dtype), index, expression(kernel, step));
  }
  return message(body_pattern, name, ending.result_type, schedule.lanes, schedule.lane_axis, schedule.batch, traits,
                 loads + ending.before_lanes, values + ending.for_each_lane, ending.result, ending.after_lanes);
}

Ending ending_at(const Kernel& kernel, std::size_t step) {
  return {std::string(element_type_name(kernel.steps[step].dtype)), message("v{}", step)};
}

Ending ending_of(const Kernel& kernel) {
  if (kernel.snippet != nullptr) return cuda::ending_of(*kernel.snippet, kernel.fold.has_value());
  Ending plain = ending_at(kernel, kernel.result);
  if (!kernel.scatter) return plain;
  return {message("Scattered<{}, {}>", plain.result_type, kernel.scatter->collision == Scatter::Collision::Add),
          message("{{{}, v{}}}", plain.result, kernel.scatter->positions)};
}

std::vector<std::uint16_t> own_steps(const Kernel& kernel) {
  if (!kernel.inner_folds.empty()) return steps_for(kernel, kernel.result);
  std::vector<std::uint16_t> steps(kernel.steps.size());
  std::iota(steps.begin(), steps.end(), 0);
  return steps;
}

/// The parts of the source that the inner folds add.
struct InnerSource {
  std::string row_members;
  std::string bodies;
  std::string row_statements;
};

InnerSource inner_source(const Kernel& kernel, const Schedule& schedule) {
  InnerSource source;
  for (const Step& step : kernel.steps) {
    if (step.kind != Step::Kind::Fold) continue;
    const InnerFold& inner = kernel.inner_folds[step.slot];
    const Schedule& own = schedule.inner[step.slot];
    const std::string_view type = element_type_name(step.dtype);
    std::string traits = message(
        "  using Reducer = {}<Widened<Result>>;\n  using Output = {};\n  static constexpr int length_constant = {};\n",
        inner.fold.reducer, type, inner.length_constant);
    if (kernel.row_rank) {
      source.row_members += message(" {} fold{};", type, step.slot);
      source.row_statements += message("    row.fold{0} = fold_together<Inner{0}>(in, point, row);\n", step.slot);
    } else {
      traits += message("  static constexpr int sharers = {};\n", own.block_x);
    }
    source.bodies += body_source(message("Inner{}", step.slot), kernel, schedule, own,
                                 steps_for(kernel, step.inputs[0]), traits, ending_at(kernel, step.inputs[0]));
  }
  return source;
}

/// The parts of the source that differ between a map, a map over rows and a fold.
struct Skeleton {
  std::string_view header;
  std::string traits;
  std::string call;
};

Skeleton skeleton_for(const Kernel& kernel, const Schedule& schedule, const InnerSource& inner) {
  if (kernel.row_rank) {
    return {"inner_folds",
            message("  static constexpr int kept_rank = {};\n\n"
                    "  static __forceinline__ void fold_row(const Arguments& in, const Point<Index, rank>& point, Row& "
                    "row) {{\n{}  }}\n",
                    *kernel.row_rank, inner.row_statements),
            "map_rows<Body>(in)"};
  }
  if (!kernel.fold)
    return {"map", message("  static constexpr int tile_axis = {};\n", schedule.tile_axis), "map<Body>(in)"};
  const std::string reducer =
      kernel.snippet != nullptr ? "::user::Reducer" : message("{}<Widened<Body::Result>>", kernel.fold->reducer);
  return {kernel.inner_folds.empty() ? "fold" : "inner_folds",
          message("  static constexpr int kept_rank = {}, outer_rank = {};\n"
                  "  static constexpr bool along_rows = {}, packs_straddle = {};\n",
                  kernel.fold->kept_rank, kernel.outer_rank(), kernel.fold->reduced_axis_is_fastest,
                  schedule.packs_straddle),
          message("Folder<Body, {}, {}>(in).run()", reducer, element_type_name(kernel.output().dtype))};
}

}  // namespace

std::string generate_source(const Kernel& kernel, const Schedule& schedule) {
  const Ending ending = ending_of(kernel);
  const InnerSource inner = inner_source(kernel, schedule);
  const Skeleton skeleton = skeleton_for(kernel, schedule, inner);
  return message(
      source_pattern, skeleton.header, ending.definitions, schedule.wide_index ? "i64" : "i32", kernel.shape.size(),
      kernel.accesses.size(), kernel.constants.size(), inner.row_members,
      inner.bodies + body_source("Body", kernel, schedule, schedule, own_steps(kernel), skeleton.traits, ending),
      kernel_name, skeleton.call);
}

}  // namespace curium::detail::cuda
