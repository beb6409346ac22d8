#include "backend/cuda/codegen/load_source.hpp"

#include <array>
#include <string_view>

#include "backend/cuda/codegen/load_pattern.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

/// One branch has all the loads that break, so that they are on their way together.
constexpr std::string_view breaking_pattern = R"(    if (is_straight<Body, Lanes>(point, in.axes)) {{
{}    }} else {{
{}    }}
)";

constexpr std::string_view by_lane_pattern = R"(      auto there = point;
#pragma unroll
      for (int i = 0; i < Lanes; ++i, advance<Body>(there, in.axes)) {{
{}      }}
)";

std::string_view name_of(Walk walk) {
  constexpr std::array names{"Packed", "Streamed", "Shifted", "FinelyShifted", "Reversed", "Uniform", "Strided"};
  return names.at(static_cast<std::size_t>(walk));
}

std::string stage_type(DType dtype, std::uint16_t slot, const Reading& reading) {
  return message("Stage<Body, {}, {}, {}>", element_type_name(dtype), slot, reading.depth);
}

std::string load_call(const Step& step, const Reading& reading, std::string_view lanes, std::string_view point) {
  if (reading.walk == Walk::Staged)
    return message("{}::load<{}>(in, {})", stage_type(step.dtype, step.slot, reading), lanes, point);
  const bool is_random = step.kind == Step::Kind::Random;
  return message("{}<{}, {}, Walk::{}, lane_axis>(in.accesses[{}], anywhere_along<{:#b}>({}){})",
                 is_random ? "load_random" : "load", element_type_name(step.dtype), lanes, name_of(reading.walk),
                 step.slot, reading.still_axes, point, is_random ? message(", in.constants[{}]", step.stream) : "");
}

std::string in_two_call(const Step& step, const Reading& reading) {
  return message("load_in_two<{}, Lanes, Walk::{}, Body, {:#b}>(in.accesses[{}], point, in.axes)",
                 element_type_name(step.dtype), name_of(reading.walk), reading.still_axes, step.slot);
}

std::string lane_by_lane(const std::string& loads) { return loads.empty() ? "" : message(by_lane_pattern, loads); }

}  // namespace

std::string load_statements(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps) {
  std::string statements;
  std::string hoisted;
  std::string straight;
  std::string in_two;
  std::string by_lane;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!step.is_read_in_packs()) continue;
    const Reading reading = reading_of(kernel, schedule, step.slot);
    const std::string whole = load_call(step, reading, "Lanes", "point");
    if (reading.breaks == Break::Never || reading.breaks == Break::Blended) {
      statements += message("    const auto pack{} = {};\n", step.slot,
                            reading.breaks == Break::Never ? whole : in_two_call(step, reading));
      continue;
    }
    statements += message("    Pack<{}, Lanes> pack{};\n", element_type_name(step.dtype), step.slot);
    if (reading.branches()) straight += message("      pack{} = {};\n", step.slot, whole);
    if (reading.breaks == Break::Once) {
      in_two += message("      pack{} = {};\n", step.slot, in_two_call(step, reading));
    } else {
      (reading.branches() ? by_lane : hoisted) +=
          message("        pack{}.lane[i] = {}.lane[0];\n", step.slot, load_call(step, reading, "1", "there"));
    }
  }
  statements += lane_by_lane(hoisted);
  return straight.empty() ? statements
                          : statements + message(breaking_pattern, straight, in_two + lane_by_lane(by_lane));
}

std::string stage_statements(const Kernel& kernel, const Schedule& schedule) {
  std::string statements;
  for (const std::uint16_t slot : schedule.tile.staged)
    statements += message("    {}::fill(in, corner);\n",
                          stage_type(kernel.accesses[slot].dtype, slot, reading_of(kernel, schedule, slot)));
  return statements;
}

}  // namespace curium::detail::cuda
