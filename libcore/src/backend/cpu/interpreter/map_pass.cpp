#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <vector>

#include "backend/cpu/interpreter/passes.hpp"
#include "ir/loop_nest.hpp"

namespace curium::detail::cpu {
namespace {

/// A tile stays in a core's L2 cache, and its lines are long enough for memory to stream.
constexpr std::int64_t tile_height = 256;
constexpr std::int64_t tile_size = 256 * tile_height;

/// A chunk covers several shorter rows at once, and so reads down their columns anyway.
constexpr std::int64_t least_tiled_row = 128;

void write_chunk(const Program& program, Interpreter& interpreter, Chunk chunk) {
  if (!program.kernel().has_output) {
    interpreter.run(chunk);
    return;
  }
  if (const auto scatter = program.kernel().scatter) {
    interpreter.run(chunk);
    interpreter.scatter(*scatter, chunk.count);
    return;
  }
  // The output may replace an operand, which the extra outputs must have read first.
  const std::vector<ExtraOutput>& extras = program.kernel().extra_outputs;
  std::byte* const destination = program.output().dense(chunk);
  const std::byte* const results = interpreter.run(chunk, extras.empty() ? destination : nullptr);
  for (const ExtraOutput& extra : extras)
    program.access(extra.output).store(chunk, interpreter.values_of(extra.result));
  if (results != destination) program.output().store(chunk, results);
}

/// Chunks stop at the ends of long rows, so that they can be read and written where they lie.
void run_rows(const Kernel& kernel, Workers& workers) {
  const Program program(kernel);
  const bool stops = program.moves_rows() || kernel.shape.back() >= chunk_size / 2;
  const std::int64_t row_size = stops ? kernel.shape.back() : kernel.size();
  const std::int64_t per_row = divide_up(row_size, chunk_size);
  const std::int64_t chunks = kernel.size() / row_size * per_row;

  // Where results may collide, one thread writes them all, in order.
  const bool in_order = kernel.scatter && kernel.scatter->collision != Scatter::Collision::Harmless;
  workers.run(program, chunks, in_order ? 0 : std::min(chunk_size, row_size), 0,
              [&](Interpreter& interpreter, std::int64_t index) {
                const std::int64_t column = index % per_row * chunk_size;
                write_chunk(program, interpreter,
                            {index / per_row * row_size + column, std::min(chunk_size, row_size - column)});
              });
}

/// Whether its elements lie closer together along that axis than along the last.
bool is_transposed(const Kernel& kernel, const Step& step, std::size_t axis) {
  if (step.kind != Step::Kind::Load) return false;
  const Dims& strides = kernel.accesses[step.slot].strides;
  return strides[axis] != 0 && std::abs(strides[axis]) < std::abs(strides.back());
}

/// The axis along which the first transposed operand lies closest, if rows are long enough to need tiles.
std::optional<std::size_t> transposed_axis(const Kernel& kernel) {
  if (kernel.scatter || kernel.shape.back() < least_tiled_row) return std::nullopt;
  for (const Step& step : kernel.steps) {
    std::optional<std::size_t> closest;
    const auto distance = [&](std::size_t axis) { return std::abs(kernel.accesses[step.slot].strides[axis]); };
    for (std::size_t axis = 0; axis + 1 < kernel.shape.size(); ++axis) {
      if (is_transposed(kernel, step, axis) && (!closest || distance(axis) < distance(*closest))) closest = axis;
    }
    if (closest) return closest;
  }
  return std::nullopt;
}

/// Covers each matrix in the last two axes with tiles. A thread first copies a tile of each transposed operand to
/// its spare memory, reading down the columns, and then runs along the rows.
class TiledPass {
 public:
  explicit TiledPass(const Kernel& kernel)
      : program_(kernel),
        row_axis_(kernel.shape.size() - 2),
        rows_(kernel.shape[row_axis_]),
        columns_(kernel.shape.back()),
        height_(std::min(rows_, tile_height)),
        width_(std::min(round_up(tile_size / height_, group_size), chunk_size)) {
    for (std::size_t step = 0; step < kernel.steps.size(); ++step) {
      if (!is_transposed(kernel, kernel.steps[step], row_axis_)) continue;
      program_.leave_out(step);
      copies_.push_back({step, spare_bytes_});
      spare_bytes_ += bytes_of(height_ * pitch(), kernel.steps[step].dtype);
    }
  }

  void run(Workers& workers) const {
    const std::int64_t across = divide_up(columns_, width_);
    const std::int64_t down = divide_up(rows_, height_);
    const std::int64_t tiles = program_.kernel().size() / (rows_ * columns_) * down * across;
    const std::int64_t size = height_ * std::min(width_, columns_);
    workers.run(program_, tiles, size, spare_bytes_, [&](Interpreter& interpreter, std::int64_t index) {
      const std::int64_t matrix = index / across / down;
      const std::int64_t row = index / across % down * height_;
      const std::int64_t column = index % across * width_;
      write_tile(interpreter, {(matrix * rows_ + row) * columns_ + column, std::min(height_, rows_ - row),
                               std::min(width_, columns_ - column)});
    });
  }

 private:
  struct Copy {
    std::size_t step;
    std::int64_t offset;  ///< in the spare memory
  };

  /// The extra group keeps a column from falling on a few cache sets.
  std::int64_t pitch() const { return width_ + group_size; }

  void write_tile(Interpreter& interpreter, Tile tile) const {
    const Kernel& kernel = program_.kernel();
    for (const auto& [step, offset] : copies_) {
      const std::size_t slot = kernel.steps[step].slot;
      program_.access(slot).load_tile(tile, kernel.accesses[slot].strides[row_axis_], interpreter.spare() + offset,
                                      pitch());
    }
    for (std::int64_t row = 0; row < tile.rows; ++row) {
      for (const auto& [step, offset] : copies_)
        interpreter.supply(step, interpreter.spare() + offset + bytes_of(row * pitch(), kernel.steps[step].dtype));
      write_chunk(program_, interpreter, {tile.first + row * columns_, tile.columns});
    }
  }

  Program program_;
  std::size_t row_axis_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t height_;
  std::int64_t width_;
  std::vector<Copy> copies_;
  std::int64_t spare_bytes_ = 0;
};

Kernel with_axis_last_but_one(Kernel kernel, std::size_t axis) {
  Dims axes = kernel.shape;
  std::iota(axes.begin(), axes.end(), 0);
  std::rotate(axes.begin() + axis, axes.begin() + axis + 1, axes.end() - 1);
  reorder_axes(kernel, axes);
  return kernel;
}

}  // namespace

void run_map(const Kernel& kernel, Workers& workers) {
  if (const auto axis = transposed_axis(kernel)) {
    const Kernel reordered = with_axis_last_but_one(kernel, *axis);
    TiledPass(reordered).run(workers);
  } else {
    run_rows(kernel, workers);
  }
}

}  // namespace curium::detail::cpu
