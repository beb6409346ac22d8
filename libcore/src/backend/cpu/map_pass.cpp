#include <algorithm>

#include "backend/cpu/passes.hpp"

namespace curium::detail::cpu {
namespace {

void write_stretch(const Program& program, Interpreter& interpreter, Stretch stretch) {
  if (const auto scatter = program.kernel().scatter) {
    const std::byte* const results = interpreter.run(stretch);
    const auto write = scatter->collision == Scatter::Collision::Add ? &Strided::scatter_add : &Strided::scatter;
    (program.output().*write)(interpreter.values(scatter->positions), stretch.count, results);
    return;
  }
  std::byte* const destination = program.output().dense(stretch);
  const std::byte* const results = interpreter.run(stretch, destination);
  if (results != destination) program.output().store(stretch, results);
}

}  // namespace

void run_map(const Kernel& kernel, Team& team) {
  const Program program(kernel);

  // Stretches stop at the ends of long rows, so that they can be read and written where they lie.
  const std::int64_t row_size = kernel.shape.back() >= stretch_size / 2 ? kernel.shape.back() : kernel.size();
  const std::int64_t per_row = divide_up(row_size, stretch_size);
  const std::int64_t stretches = kernel.size() / row_size * per_row;

  // Where results may collide, one thread writes them all, in order.
  const bool in_order = kernel.scatter && kernel.scatter->collision != Scatter::Collision::Harmless;
  team.run(program, stretches, in_order ? 0 : stretch_size, 0, [&](Interpreter& interpreter, std::int64_t index) {
    const std::int64_t column = index % per_row * stretch_size;
    write_stretch(program, interpreter,
                  {index / per_row * row_size + column, std::min(stretch_size, row_size - column)});
  });
}

}  // namespace curium::detail::cpu
