#include <algorithm>
#include <numeric>

#include "backend/cpu/interpreter/passes.hpp"
#include "ir/loop_nest.hpp"

namespace curium::detail::cpu {
namespace {

/// Bounds the memory of partial results where there are many outputs.
constexpr std::int64_t max_partials = std::int64_t{1} << 18;

/// The outputs in tiles, and the reduced points in segments. It follows from the sizes alone, never
/// from the number of threads, because it decides the order of summation.
struct Tiling {
  Tiling(std::int64_t output_count, std::int64_t reduced_count, const ReduceSpec& reduction)
      : outputs(output_count),
        reduced(reduced_count),
        along_rows(reduction.reduced_axis_is_fastest),
        tile(std::min(outputs, along_rows ? std::max<std::int64_t>(chunk_size / reduced, 1) : chunk_size)),
        per_chunk(along_rows ? chunk_size : chunk_size / tile),
        segment(round_up(std::max(task_size / tile, divide_up(reduced, divide_up(max_partials, outputs))), per_chunk)),
        segments(divide_up(reduced, segment)) {}

  std::int64_t outputs;
  std::int64_t reduced;
  bool along_rows;
  std::int64_t tile;       ///< outputs that are reduced together
  std::int64_t per_chunk;  ///< reduced points of each that one chunk covers
  std::int64_t segment;    ///< reduced points of each that go into one partial result
  std::int64_t segments;
};

/// The kernel with its reduced axes outermost, so that a chunk runs along the outputs.
Kernel by_columns(Kernel kernel) {
  Dims axes = kernel.shape;
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::rotate(axes, axes.begin() + kernel.kept_rank());
  reorder_axes(kernel, axes);
  return kernel;
}

void reduce_segment(const Tiling& tiling, const ReduceLoops& loops, Interpreter& interpreter, Chunk outputs,
                    std::int64_t segment, std::byte* states) {
  loops.reset(states, outputs.count);
  const std::int64_t end = std::min(tiling.reduced, (segment + 1) * tiling.segment);
  for (std::int64_t position = segment * tiling.segment; position < end && !is_cancelled();
       position += tiling.per_chunk) {
    const std::int64_t count = std::min(tiling.per_chunk, end - position);
    if (tiling.along_rows) {
      const std::byte* values = interpreter.run({outputs.first * tiling.reduced + position, outputs.count * count});
      loops.reduce_rows(states, values, outputs.count, count, position);
    } else {
      const std::byte* values = interpreter.run({position * tiling.outputs + outputs.first, outputs.count * count});
      loops.reduce_columns(states, values, count, outputs.count, position);
    }
  }
}

/// As ReduceLoops::finish, for any type: the stages of a reduction have types of their own.
void finish(const ReduceLoops& loops, std::byte* output, DType dtype, const std::byte* states, std::int64_t count,
            std::int64_t reduced_size) {
  if (dtype == loops.usual_type || dtype == loops.wide_type)
    return loops.finish(output, dtype, states, count, reduced_size);
  const std::int64_t groups = divide_up(count, group_size);
  Scratch wide_memory;
  Scratch cast_memory;
  std::byte* const wide = wide_memory.reserve(bytes_of(groups * group_size, loops.wide_type));
  std::byte* const cast = cast_memory.reserve(bytes_of(groups * group_size, dtype));
  loops.finish(wide, loops.wide_type, states, count, reduced_size);
  cast_loop(loops.wide_type, dtype)(cast, &wide, groups);
  std::copy_n(cast, bytes_of(count, dtype), output);
}

void run_tiles(const Kernel& kernel, const Tiling& tiling, const ReduceLoops& loops, Workers& workers) {
  const Program program(kernel);
  const Access& output = kernel.output();
  const std::int64_t layer_bytes = tiling.outputs * loops.state_size;
  Scratch partial_memory;
  std::byte* const partials = tiling.segments > 1 ? partial_memory.reserve(tiling.segments * layer_bytes) : nullptr;

  const std::int64_t units = divide_up(tiling.outputs, tiling.tile) * tiling.segments;
  const std::int64_t unit_size = tiling.tile * std::min(tiling.segment, tiling.reduced);
  workers.run(program, units, unit_size, tiling.tile * loops.state_size,
              [&](Interpreter& interpreter, std::int64_t unit) {
                const std::int64_t segment = unit % tiling.segments;
                const std::int64_t first = unit / tiling.segments * tiling.tile;
                const Chunk outputs{first, std::min(tiling.tile, tiling.outputs - first)};
                std::byte* const states = interpreter.spare();
                reduce_segment(tiling, loops, interpreter, outputs, segment, states);
                if (partials == nullptr) {
                  finish(loops, output.base + bytes_of(first, output.dtype), output.dtype, states, outputs.count,
                         tiling.reduced);
                } else {
                  std::copy_n(states, outputs.count * loops.state_size,
                              partials + segment * layer_bytes + first * loops.state_size);
                }
              });
  if (partials == nullptr) return;

  for (std::int64_t distance = 1; distance < tiling.segments; distance *= 2) {
    for (std::int64_t segment = 0; segment + distance < tiling.segments; segment += 2 * distance) {
      loops.merge(partials + segment * layer_bytes, partials + (segment + distance) * layer_bytes, tiling.outputs);
    }
  }
  finish(loops, output.base, output.dtype, partials, tiling.outputs, tiling.reduced);
}

}  // namespace

void run_reduction(const Kernel& kernel, const ReduceSpec& reduction, std::int64_t outputs_alone, Workers& workers) {
  Tiling tiling(kernel.kept_size(), kernel.reduced_size(), reduction);
  if (outputs_alone != tiling.outputs) {
    const Tiling alone(outputs_alone, tiling.reduced, reduction);
    tiling.segment = alone.segment;
    tiling.segments = alone.segments;
  }
  const ReduceLoops loops = reduce_loops(reduction.reducer, kernel.result_type());
  if (tiling.along_rows) {
    run_tiles(kernel, tiling, loops, workers);
  } else {
    run_tiles(by_columns(kernel), tiling, loops, workers);
  }
}

}  // namespace curium::detail::cpu
