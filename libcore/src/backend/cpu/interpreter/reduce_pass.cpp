#include <algorithm>
#include <numeric>

#include "backend/cpu/interpreter/passes.hpp"
#include "ir/loop_nest.hpp"

namespace curium::detail::cpu {
namespace {

/// Bounds the memory of partial results where there are many outputs.
constexpr std::int64_t max_partials = std::int64_t{1} << 18;

/// The outputs in tiles, and the reduced points in chunks. It follows from the sizes alone, never
/// from the number of threads, because it decides the order of summation.
struct Tiling {
  Tiling(const Kernel& kernel, const Fold& fold)
      : outputs(kernel.kept_size()),
        reduced(kernel.reduced_size()),
        along_rows(fold.reduced_axis_is_fastest),
        tile(std::min(outputs, along_rows ? std::max<std::int64_t>(stretch_size / reduced, 1) : stretch_size)),
        per_stretch(along_rows ? stretch_size : stretch_size / tile),
        chunk(round_up(std::max(task_size / tile, divide_up(reduced, divide_up(max_partials, outputs))), per_stretch)),
        chunks(divide_up(reduced, chunk)) {}

  std::int64_t outputs;
  std::int64_t reduced;
  bool along_rows;
  std::int64_t tile;         ///< outputs that are folded together
  std::int64_t per_stretch;  ///< reduced points of each that one stretch covers
  std::int64_t chunk;        ///< reduced points of each that go into one partial result
  std::int64_t chunks;
};

/// The kernel with its reduced axes outermost, so that a stretch runs along the outputs.
Kernel by_columns(Kernel kernel) {
  Dims axes = kernel.shape;
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::rotate(axes, axes.begin() + kernel.kept_rank());
  reorder_axes(kernel, axes);
  return kernel;
}

void fold_chunk(const Tiling& tiling, const FoldLoops& loops, Interpreter& interpreter, Stretch outputs,
                std::int64_t chunk, std::byte* states) {
  loops.reset(states, outputs.count);
  const std::int64_t end = std::min(tiling.reduced, (chunk + 1) * tiling.chunk);
  for (std::int64_t position = chunk * tiling.chunk; position < end; position += tiling.per_stretch) {
    const std::int64_t count = std::min(tiling.per_stretch, end - position);
    if (tiling.along_rows) {
      const std::byte* values = interpreter.run({outputs.first * tiling.reduced + position, outputs.count * count});
      loops.fold_rows(states, values, outputs.count, count, position);
    } else {
      const std::byte* values = interpreter.run({position * tiling.outputs + outputs.first, outputs.count * count});
      loops.fold_columns(states, values, count, outputs.count, position);
    }
  }
}

void run_tiles(const Kernel& kernel, const Tiling& tiling, const FoldLoops& loops, Team& team) {
  const Program program(kernel);
  const Access& output = kernel.output();
  const std::int64_t layer_bytes = tiling.outputs * loops.state_size;
  Scratch partial_memory;
  std::byte* const partials = tiling.chunks > 1 ? partial_memory.reserve(tiling.chunks * layer_bytes) : nullptr;

  const std::int64_t units = divide_up(tiling.outputs, tiling.tile) * tiling.chunks;
  const std::int64_t unit_size = tiling.tile * std::min(tiling.chunk, tiling.reduced);
  team.run(program, units, unit_size, tiling.tile * loops.state_size, [&](Interpreter& interpreter, std::int64_t unit) {
    const std::int64_t chunk = unit % tiling.chunks;
    const std::int64_t first = unit / tiling.chunks * tiling.tile;
    const Stretch outputs{first, std::min(tiling.tile, tiling.outputs - first)};
    std::byte* const states = interpreter.spare();
    fold_chunk(tiling, loops, interpreter, outputs, chunk, states);
    if (partials == nullptr) {
      loops.finish(output.base + bytes_of(first, output.dtype), output.dtype, states, outputs.count, tiling.reduced);
    } else {
      std::copy_n(states, outputs.count * loops.state_size, partials + chunk * layer_bytes + first * loops.state_size);
    }
  });
  if (partials == nullptr) return;

  for (std::int64_t distance = 1; distance < tiling.chunks; distance *= 2) {
    for (std::int64_t chunk = 0; chunk + distance < tiling.chunks; chunk += 2 * distance) {
      loops.merge(partials + chunk * layer_bytes, partials + (chunk + distance) * layer_bytes, tiling.outputs);
    }
  }
  loops.finish(output.base, output.dtype, partials, tiling.outputs, tiling.reduced);
}

}  // namespace

void run_fold(const Kernel& kernel, const Fold& fold, Team& team) {
  const Tiling tiling(kernel, fold);
  const FoldLoops loops = fold_loops(fold.reducer, kernel.result_type());
  if (tiling.along_rows) {
    run_tiles(kernel, tiling, loops, team);
  } else {
    run_tiles(by_columns(kernel), tiling, loops, team);
  }
}

}  // namespace curium::detail::cpu
