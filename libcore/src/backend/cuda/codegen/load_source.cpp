#include "backend/cuda/codegen/load_source.hpp"

#include <array>
#include <string_view>

#include "backend/cuda/codegen/load_pattern.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

/// One branch has all the loads that cross a row, so that they are on their way together.
constexpr std::string_view crossing_pattern = R"(    if (is_straight<Body, VectorWidth>(point, in.axes)) {{
{}    }} else {{
{}    }}
)";

constexpr std::string_view by_component_pattern = R"(      auto there = point;
#pragma unroll
      for (int i = 0; i < VectorWidth; ++i, advance<Body>(there, in.axes)) {{
{}      }}
)";

std::string_view name_of(LoadPattern pattern) {
  constexpr std::array names{"Vectorized", "Streamed", "Shifted", "FinelyShifted", "Reversed", "Uniform", "Strided"};
  return names.at(static_cast<std::size_t>(pattern));
}

std::string stage_type(DType dtype, std::uint16_t slot, const LoadPlan& plan) {
  return message("Stage<Body, {}, {}, {}>", element_type_name(dtype), slot, plan.depth);
}

std::string stream_argument(const Step& step) {
  return message(step.loads_stream ? ", element<Constant>(in.accesses[{}], 0)" : ", in.constants[{}]", step.stream);
}

std::string load_call(const Step& step, const LoadPlan& plan, std::string_view vector_width, std::string_view point) {
  if (plan.pattern == LoadPattern::Staged)
    return message("{}::load<{}>(in, {})", stage_type(step.dtype, step.slot, plan), vector_width, point);
  const bool is_random = step.kind == Step::Kind::Random;
  return message("{}<{}, {}, LoadPattern::{}, vector_axis>(in.accesses[{}], anywhere_along<{:#b}>({}){})",
                 is_random ? "load_random" : "load", element_type_name(step.dtype), vector_width, name_of(plan.pattern),
                 step.slot, plan.still_axes, point, is_random ? stream_argument(step) : "");
}

std::string in_two_call(const Step& step, const LoadPlan& plan) {
  return message("load_in_two<{}, VectorWidth, LoadPattern::{}, Body, {:#b}>(in.accesses[{}], point, in.axes)",
                 element_type_name(step.dtype), name_of(plan.pattern), plan.still_axes, step.slot);
}

std::string component_by_component(const std::string& loads) {
  return loads.empty() ? "" : message(by_component_pattern, loads);
}

}  // namespace

std::string load_statements(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps) {
  std::string statements;
  std::string hoisted;
  std::string straight;
  std::string in_two;
  std::string by_component;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!step.is_read_in_vectors()) continue;
    const LoadPlan plan = plan_load(kernel, schedule, step.slot);
    const std::string whole = load_call(step, plan, "VectorWidth", "point");
    if (plan.crossing == RowCrossing::Never || plan.crossing == RowCrossing::Blended) {
      statements += message("    const auto vector{} = {};\n", step.slot,
                            plan.crossing == RowCrossing::Never ? whole : in_two_call(step, plan));
      continue;
    }
    statements += message("    Vector<{}, VectorWidth> vector{};\n", element_type_name(step.dtype), step.slot);
    if (plan.branches()) straight += message("      vector{} = {};\n", step.slot, whole);
    if (plan.crossing == RowCrossing::Once) {
      in_two += message("      vector{} = {};\n", step.slot, in_two_call(step, plan));
    } else {
      (plan.branches() ? by_component : hoisted) +=
          message("        vector{}.component[i] = {}.component[0];\n", step.slot, load_call(step, plan, "1", "there"));
    }
  }
  statements += component_by_component(hoisted);
  return straight.empty()
             ? statements
             : statements + message(crossing_pattern, straight, in_two + component_by_component(by_component));
}

std::string stage_statements(const Kernel& kernel, const Schedule& schedule) {
  std::string statements;
  for (const std::uint16_t slot : schedule.tile.staged)
    statements += message("    {}::fill(in, corner);\n",
                          stage_type(kernel.accesses[slot].dtype, slot, plan_load(kernel, schedule, slot)));
  return statements;
}

}  // namespace curium::detail::cuda
