#include "backend/cuda/codegen/codegen.hpp"

#include <array>
#include <string_view>

#include "backend/cuda/codegen/load_pattern.hpp"
#include "backend/cuda/codegen/load_source.hpp"
#include "backend/cuda/codegen/routine_source.hpp"
#include "backend/cuda/codegen/snippet_source.hpp"
#include "backend/cuda/codegen/step_source.hpp"
#include "backend/cuda/codegen/wordwise_source.hpp"
#include "ir/loop_nest.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view nest_pattern = R"(
struct Nest {{
  using Index = {};
  static constexpr int rank = {}, outer_rank = {};
  using Arguments = device::Arguments<rank, {}, {}>;
  struct Row {{{} }};
}};
)";

constexpr std::string_view source_pattern = R"({}
namespace curium::device {{
{}
extern "C" __global__ void __launch_bounds__({}) {}(const __grid_constant__ {} in) {{
  wait_for_earlier_kernel();
{}}}

}}
)";

/// Each map takes the next so many blocks.
constexpr std::string_view joint_pattern =
    R"(  if (block < in.blocks{0}) return small_map<map{0}::Body>(in.map{0}, block);
  block -= in.blocks{0};
)";

/// The kernel's own results are one Body, and what each inner reduction reduces is another.
constexpr std::string_view body_pattern = R"(
struct {} : Nest {{
  using Result = {};
  static constexpr int vector_width = {}, vector_axis = {}, carry_axes = {}, unroll_factor = {};
  static constexpr Tail tail = Tail::{};
  static constexpr UnrollFit unroll_fit = UnrollFit::{};
{}
  template <int VectorWidth>
  static __forceinline__ Vector<Result, VectorWidth> at(const Arguments& in, const Point<Index, rank>& point, const Row& row = {{}}) {{
{}    Vector<Result, VectorWidth> results;
    auto here = point;
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i, advance<{}>(here, in.axes)) {{
{}      results.component[i] = {};
    }}
{}    return results;
  }}
}};
)";

constexpr std::string_view stage_pattern = R"(  static constexpr int tile_axis = {}, tile_rows = {}, tile_columns = {};
  static constexpr bool goes_down_first = {};

  static __forceinline__ void stage(const Arguments& in, const Point<Index, rank>& corner) {{
{}  }}
)";

constexpr std::string_view write_pattern = R"(  using Reducer = {};
  using BlockReducer = {};

  template <int VectorWidth>
  static __forceinline__ void write(const Arguments& in, Index output, const Reducer::State (&states)[VectorWidth]) {{
{}  }}
)";

constexpr std::string_view output_pattern = R"(    Vector<{0}, VectorWidth> output{1};
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) output{1}.component[i] = convert<{0}>({2}::finish({3}, in.extent.reduced));
    store_vector(element<{0}>(in.accesses[{1}], output), output{1});
)";

/// The first component's offset gives the whole vector, so the compiler drops the others'.
constexpr std::string_view row_gather_pattern =
    R"(      if (i == 0) gathered{1} = gather_row<{0}, VectorWidth>(in.accesses[{2}], v{3});
      {0} v{1} = gathered{1}.component[i];
)";

constexpr std::string_view alone_pattern =
    "    const auto reduction{0} = reduce_alone<Inner{0}, Body, VectorWidth>(in, point);\n";
constexpr std::string_view small_alone_pattern =
    "    const Vector<Inner{0}::Output, 1> reduction{0}{{small_inner_reduction<Inner{0}, false>(in, point)}};\n";
constexpr std::string_view together_pattern = "    row.reduction{0} = reduce_together<Inner{0}>(in, point, row);\n";
constexpr std::string_view small_together_pattern =
    "    row.reduction{0} = small_inner_reduction<Inner{0}, true>(in, point, row);\n";

std::string body_source(std::string_view name, const Kernel& kernel, const Schedule& schedule,
                        const std::vector<std::uint16_t>& steps, std::string_view traits, const Epilogue& epilogue) {
  constexpr std::array tail_names{"None", "Overlapped", "Singly"};
  constexpr std::array unroll_fit_names{"Any", "Even", "One"};
  const WordwiseSource wordwise = wordwise_source(kernel, schedule, steps);
  std::string inputs = load_statements(kernel, schedule, steps) + wordwise.statements;
  const std::vector<bool> gathers = row_gathers(kernel, schedule);
  std::string values;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (step.kind == Step::Kind::Reduce && kernel.reduction)
      inputs += message(schedule.is_small ? small_alone_pattern : alone_pattern, step.slot);
    if (!gathers.empty() && gathers[index]) {
      inputs += message("    Vector<{}, VectorWidth> gathered{};\n", element_type_name(step.dtype), index);
      values += message(row_gather_pattern, element_type_name(step.dtype), index, step.slot, step.inputs[0]);
      continue;
    }
    if (step.kind == Step::Kind::Routine) {
      std::string arguments;
      for (const std::uint16_t input : kernel.inputs_of(step)) arguments += message(", v{}", input);
      values += message("      auto results{} = routine{}(in{});\n", step.slot, step.slot, arguments);
      if (kernel.calls[step.slot].routine->outputs.empty()) continue;
    }
    // NVRTC tries to fold each use of a const integer, in a time that doubles with every step that reads one twice.
    values += message("      {} v{} = {};\n", element_type_name(step.dtype), index,
                      wordwise.has_step[index]
                          ? message("whole{}.component[i]", index)
                          : step_expression(kernel, step, [](auto input) { return message("v{}", input); }));
  }
  return message(body_pattern, name, epilogue.result_type, schedule.vector_width, schedule.vector_axis,
                 schedule.carry_axes, schedule.unroll_factor, tail_names.at(static_cast<std::size_t>(schedule.tail)),
                 unroll_fit_names.at(static_cast<std::size_t>(schedule.unroll_fit)), traits,
                 inputs + epilogue.before_components, name, values + epilogue.for_each_component, epilogue.result,
                 epilogue.after_components);
}

Epilogue epilogue_at(const Kernel& kernel, std::size_t step) {
  return {std::string(element_type_name(kernel.steps[step].dtype)), message("v{}", step)};
}

std::string_view collision_name(const Scatter& scatter) {
  constexpr std::array names{"Harmless", "Add", "Min", "Max"};
  return names.at(static_cast<std::size_t>(collision_of(scatter)));
}

/// The body stores an extra output itself: as a vector if that is aligned, else component by component.
void add_extra_output(const Kernel& kernel, const Schedule& schedule, const ExtraOutput& extra, Epilogue& epilogue) {
  const std::string_view type = element_type_name(kernel.accesses[extra.output].dtype);
  if (!stores_vectors(kernel, schedule, extra.output)) {
    epilogue.for_each_component +=
        message("      element<{0}>(in.accesses[{1}], distance(in.accesses[{1}], here)) = v{2};\n", type, extra.output,
                extra.result);
    return;
  }
  epilogue.before_components += message("    Vector<{}, VectorWidth> output{};\n", type, extra.output);
  epilogue.for_each_component += message("      output{}.component[i] = v{};\n", extra.output, extra.result);
  epilogue.after_components += message("    store(in.accesses[{0}], point, output{0});\n", extra.output);
}

Epilogue epilogue_of(const Kernel& kernel, const Schedule& schedule) {
  if (kernel.snippet != nullptr) return cuda::epilogue_of(*kernel.snippet, kernel.reduction.has_value());
  if (!kernel.has_output) return {"Nothing", "{}"};
  Epilogue plain = epilogue_at(kernel, kernel.result);
  for (const SiblingReduction& sibling : kernel.siblings) {
    const Epilogue first = epilogue_at(kernel, sibling.result);
    plain = {message("Both<{}, {}>", first.result_type, plain.result_type),
             message("{{{}, {}}}", first.result, plain.result)};
  }
  for (const ExtraOutput& extra : kernel.extra_outputs) add_extra_output(kernel, schedule, extra, plain);
  if (!kernel.scatter) return plain;
  return {message("Scattered<{}, Collision::{}>", plain.result_type, collision_name(*kernel.scatter)),
          message("{{{}, v{}}}", plain.result, kernel.scatter->positions)};
}

std::string reducer_type(const Kernel& kernel, Reducer reducer, std::size_t reduced_step) {
  return message("{}<Widened<{}>>", reducer, element_type_name(kernel.steps[reduced_step].dtype));
}

/// A reduction's reducers, and how its states become outputs. Each sibling is put before the list so far.
std::string reduction_traits(const Kernel& kernel, const ReduceSpec& reduction, const Schedule& schedule) {
  std::string writes;
  const auto write = [&](std::string_view reducer, std::size_t access, std::string_view state) {
    writes += message(output_pattern, element_type_name(kernel.accesses[access].dtype), access, reducer, state);
  };
  const auto state_at = [&](std::size_t depth) {
    std::string state = "states[i]";
    for (std::size_t level = depth; level < kernel.siblings.size(); ++level) state += ".rest";
    return state;
  };
  std::string reducers =
      kernel.snippet != nullptr ? "::user::Reducer" : reducer_type(kernel, reduction.reducer, kernel.result);
  write(reducers, 0, state_at(0));
  for (std::size_t depth = 0; const SiblingReduction& sibling : kernel.siblings) {
    const std::string reducer = reducer_type(kernel, sibling.reducer, sibling.result);
    write(reducer, sibling.output, state_at(++depth) + ".first");
    reducers = message("Together<{}, {}>", reducer, reducers);
  }
  return message(write_pattern, reducers, schedule.narrow_states ? "Narrow<Reducer>" : "Reducer", writes);
}

/// The parts of the source that the inner reductions add.
struct InnerSource {
  std::string row_members;
  std::string bodies;
  std::string row_statements;
};

InnerSource inner_source(const Kernel& kernel, const Schedule& schedule) {
  InnerSource source;
  for (const Step& step : kernel.steps) {
    if (step.kind != Step::Kind::Reduce) continue;
    const InnerReduction& inner = kernel.inner_reductions[step.slot];
    const Schedule& own = schedule.inner[step.slot];
    const std::string_view type = element_type_name(step.dtype);
    std::string traits =
        message("  using Reducer = {};\n  using Output = {};\n  static constexpr int length_constant = {};\n",
                reducer_type(kernel, inner.reduction.reducer, step.inputs[0]), type, inner.length_constant);
    if (kernel.row_rank) {
      source.row_members += message(" {} reduction{};", type, step.slot);
      source.row_statements += message(schedule.is_small ? small_together_pattern : together_pattern, step.slot);
    } else if (!schedule.is_small) {
      traits += message("  static constexpr int threads_per_output = {}, fixed_length = {};\n", own.threads_per_output,
                        own.fixed_length);
    }
    source.bodies += body_source(message("Inner{}", step.slot), kernel, own, steps_for(kernel, step.inputs[0]), traits,
                                 epilogue_at(kernel, step.inputs[0]));
  }
  return source;
}

/// The parts of the source that differ between a map, a map over rows and a reduction.
struct Skeleton {
  std::string_view header;  ///< in kernels/fused
  std::string_view function;
  std::string traits;
};

Skeleton skeleton_for(const Kernel& kernel, const Schedule& schedule, const InnerSource& inner) {
  if (kernel.row_rank) {
    return {
        schedule.is_small ? "small" : "inner_reductions", "map_rows",
        message("  static constexpr int kept_rank = {};\n\n"
                "  static __forceinline__ void reduce_row(const Arguments& in, const Point<Index, rank>& point, Row& "
                "row) {{\n{}  }}\n",
                Ranks(kernel, schedule).kept, inner.row_statements)};
  }
  if (schedule.is_small) {
    if (!kernel.reduction) return {"small", "small_map", ""};
    return {"small", "small_reduction",
            message("  static constexpr int kept_rank = {}, slots_per_thread = {};\n"
                    "  static constexpr bool along_rows = {};\n{}",
                    Ranks(kernel, schedule).kept, schedule.max_run, kernel.reduction->reduced_axis_is_fastest,
                    reduction_traits(kernel, *kernel.reduction, schedule))};
  }
  if (const Tile& tile = schedule.tile; tile.is_used())
    return {"map_tiles", "map_tiles",
            message(stage_pattern, tile.axis, tile.rows, tile.columns, tile.goes_down_first,
                    stage_statements(kernel, schedule))};
  if (!kernel.reduction) {
    return {"map", schedule.vector_width > 1 ? "map_vectors" : "map_spread",
            message("  static constexpr int line_axis = {};\n  static constexpr bool stores_itself = {};\n",
                    schedule.line_axis, kernel.snippet != nullptr || !kernel.extra_outputs.empty())};
  }
  const std::string_view header = kernel.reduction->reduced_axis_is_fastest ? "reduce_rows" : "reduce_columns";
  return {header, schedule.has_short_columns ? "reduce_short_columns" : header,
          message("  static constexpr int kept_rank = {}, rows_per_thread = {}, band_rows = {};\n"
                  "  static constexpr bool merges_chunks = {};\n{}",
                  kernel.reduction->kept_rank, schedule.rows_per_thread, schedule.band_rows, schedule.merges_chunks,
                  reduction_traits(kernel, *kernel.reduction, schedule))};
}

std::string launch_bounds(const Schedule& schedule) {
  const std::int64_t threads = schedule.block_x * schedule.block_y;
  return schedule.resident_threads > 0 ? message("{}, {}", threads, schedule.resident_threads / threads)
                                       : message("{}", threads);
}

constexpr const char* common_includes = "#include \"backend/cuda/kernels/dependent_launch.cuh\"\n";

std::string include(std::string_view header) {
  return message("#include \"backend/cuda/kernels/fused/{}.cuh\"\n", header);
}

/// A kernel's source, but for its entry point.
struct KernelSource {
  std::string includes;
  std::string structs;
  std::string_view function;
};

KernelSource source_of(const Kernel& kernel, const Schedule& schedule) {
  const Ranks ranks(kernel, schedule);
  const Epilogue epilogue = epilogue_of(kernel, schedule);
  const InnerSource inner = inner_source(kernel, schedule);
  const Skeleton skeleton = skeleton_for(kernel, schedule, inner);
  const bool reduces_alone = kernel.reduction && !kernel.inner_reductions.empty();
  std::string routines;
  for (std::size_t slot = 0; slot < kernel.calls.size(); ++slot) routines += routine_source(kernel, slot);
  return {common_includes + include(skeleton.header) + (reduces_alone ? include("inner_reductions") : "") +
              (kernel.scatter ? include("scatter") : "") + (uses_words(kernel) ? include("wordwise") : "") +
              (routines.empty() ? "" : include("scalar_routine")) + epilogue.definitions,
          message(nest_pattern, schedule.wide_index ? "i64" : "i32", ranks.all, ranks.outer, kernel.accesses.size(),
                  kernel.constants.size(), inner.row_members) +
              routines + inner.bodies +
              body_source("Body", kernel, schedule, own_steps(kernel), skeleton.traits, epilogue),
          skeleton.function};
}

}  // namespace

std::string generate_source(const Kernel& kernel, const Schedule& schedule) {
  const auto [includes, structs, function] = source_of(kernel, schedule);
  return message(source_pattern, includes, structs, launch_bounds(schedule), kernel_name, "Nest::Arguments",
                 message("  {}<Body>(in);\n", function));
}

std::string generate_joint_source(std::span<const Kernel> maps, std::span<const Schedule> schedules) {
  std::string includes;
  std::string structs;
  std::string members;
  std::string statements = "  int block = blockIdx.x;\n";
  for (std::size_t index = 0; index < maps.size(); ++index) {
    const KernelSource source = source_of(maps[index], schedules[index]);
    includes += source.includes;
    structs += message("namespace map{} {{{}}}\n", index, source.structs);
    members += message("  i64 blocks{0};\n  device::map{0}::Nest::Arguments map{0};\n", index);
    statements += message(joint_pattern, index);
  }
  return message(source_pattern, includes, message("{}\nstruct Maps {{\n{}}};\n", structs, members),
                 device::block_threads, kernel_name, "Maps", statements);
}

}  // namespace curium::detail::cuda
