#include "backend/cuda/codegen.hpp"

#include <array>
#include <string_view>

#include "backend/cuda/snippet_source.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view source_pattern = R"(#include "backend/cuda/device/{0}.cuh"
{14}
namespace curium::device {{

struct Body {{
  using Index = {1};
  using Result = {2};
  using Arguments = device::Arguments<{3}, {4}, {5}>;
  static constexpr int rank = {3}, lanes = {6}, lane_axis = {7};
{8}
  template <int Lanes>
  static __forceinline__ Pack<Result, Lanes> at(const Arguments& in, const Point<Index, rank>& point) {{
{9}    Pack<Result, Lanes> results;
#pragma unroll
    for (int i = 0; i < Lanes; ++i) {{
{10}      results.lane[i] = {11};
    }}
{15}    return results;
  }}
}};

extern "C" __global__ void __launch_bounds__(block_threads) {12}(const __grid_constant__ Body::Arguments in) {{
  {13};
}}

}}
)";

std::string load_statement(const Kernel& kernel, const Schedule& schedule, const Step& step) {
  constexpr std::array walk_names{"Packed", "Uniform", "Strided"};
  const Walk walk = schedule.walk_of(kernel, kernel.accesses[step.slot]);
  const bool is_random = step.kind == Step::Kind::Random;
  return message("    const auto pack{0} = {1}<{2}, Lanes, Walk::{3}, lane_axis>(in.accesses[{0}], point{4});\n",
                 step.slot, is_random ? "load_random" : "load", element_type_name(step.dtype),
                 walk_names.at(static_cast<std::size_t>(walk)),
                 is_random ? message(", in.constants[{}]", step.stream) : "");
}

std::string expression(const Step& step) {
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
    case Step::Kind::Apply: break;
  }
  return message("convert<{}>(scalar::{}({}))", type, step.op, inputs);
}

Ending ending_of(const Kernel& kernel) {
  const std::string_view type = element_type_name(kernel.result_type());
  if (!kernel.scatter) return {std::string(type), message("v{}", kernel.result)};
  return {message("Scattered<{}, {}>", type, kernel.scatter->collision == Scatter::Collision::Add),
          message("{{v{}, v{}}}", kernel.result, kernel.scatter->positions)};
}

/// The parts of the source that differ between a map and a fold.
struct Skeleton {
  std::string_view header;
  std::string traits;
  std::string call;
};

Skeleton skeleton_for(const Kernel& kernel, const Schedule& schedule) {
  if (!kernel.fold)
    return {"map", message("  static constexpr int tile_axis = {};\n", schedule.tile_axis), "map<Body>(in)"};
  const std::string reducer =
      kernel.snippet != nullptr ? "::user::Reducer" : message("{}<Widened<Body::Result>>", kernel.fold->reducer);
  return {
      "fold",
      message("  static constexpr int kept_rank = {}, batch = {};\n"
              "  static constexpr bool along_rows = {}, packs_straddle = {};\n",
              kernel.fold->kept_rank, schedule.batch, kernel.fold->reduced_axis_is_fastest, schedule.packs_straddle),
      message("Folder<Body, {}, {}>(in).run()", reducer, element_type_name(kernel.output().dtype))};
}

}  // namespace

std::string generate_source(const Kernel& kernel, const Schedule& schedule) {
  std::string loads;
  std::string values;
  for (std::size_t i = 0; i < kernel.steps.size(); ++i) {
    const Step& step = kernel.steps[i];
    if (step.is_read_in_packs()) loads += load_statement(kernel, schedule, step);
    values += message("      const {} v{} = {};\n", element_type_name(step.dtype), i, expression(step));
  }

  const Ending ending =
      kernel.snippet != nullptr ? ending_of(*kernel.snippet, kernel.fold.has_value()) : ending_of(kernel);
  const Skeleton skeleton = skeleton_for(kernel, schedule);
  return message(source_pattern, skeleton.header, schedule.wide_index ? "i64" : "i32", ending.result_type,
                 kernel.shape.size(), kernel.accesses.size(), kernel.constants.size(), schedule.lanes,
                 schedule.lane_axis, skeleton.traits, loads + ending.before_lanes, values + ending.for_each_lane,
                 ending.result, kernel_name, skeleton.call, ending.definitions, ending.after_lanes);
}

}  // namespace curium::detail::cuda
