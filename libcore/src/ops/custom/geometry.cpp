#include "ops/custom/geometry.hpp"

#include <algorithm>

#include "curium/error.hpp"
#include "support/integers.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

void check_lengths(const Function& function, std::string_view what, const Dims& lengths, std::int64_t least,
                   const Dims& limits) {
  if (lengths.size() > limits.size())
    fail<ArgumentError>("{}: a {} has at most {} lengths, not {}", function.name, what, limits.size(), lengths);
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    if (lengths[axis] >= least && lengths[axis] <= limits[axis]) continue;
    fail<RangeError>("{}: a {} of {} is out of range; {} runs from {} to {}", function.name, what, lengths, "xyz"[axis],
                     least, limits[axis]);
  }
}

Dims covering_grid(const Function& function, const Dims& block, std::span<const ArrayArgument> arrays) {
  if (arrays.empty()) fail<ArgumentError>("{}: there is no array for the launch to cover; give a grid", function.name);
  const Array& largest = *std::ranges::max(arrays, {}, [](ArrayArgument each) { return each.array->size(); }).array;

  std::size_t axes = block.size();
  while (axes > 1 && block[axes - 1] == 1 && axes != largest.rank()) --axes;
  if (axes <= 1) return {divide_up(largest.size(), block.empty() ? 1 : block[0])};
  if (axes != largest.rank()) {
    fail<ArgumentError>("{}: a block of {} cannot cover the largest array, of shape {}; give a grid", function.name,
                        block, largest.shape());
  }
  Dims grid;
  for (std::size_t axis = 0; axis < axes; ++axis)
    grid.push_back(divide_up(largest.shape()[axes - 1 - axis], block[axis]));
  return grid;
}

}  // namespace

Program::Launch complete_launch(Function& function, const Program::Launch& asked,
                                std::span<const ArrayArgument> arrays) {
  const Function::Limits& limits = function.limits;
  if (asked.shared_memory != 0 && function.is_staged) {
    fail<ArgumentError>(
        "{}: OpenCL has no shared_memory; give each __local pointer its number of bytes as its argument",
        function.name);
  }
  if (asked.shared_memory < 0 || asked.shared_memory > limits.shared_memory) {
    fail<RangeError>("{}: {} bytes of shared memory are out of range; this kernel can have 0 to {}", function.name,
                     asked.shared_memory, limits.shared_memory);
  }

  Program::Launch launch = asked;
  if (launch.block.empty()) launch.block = function.default_block(launch.shared_memory);
  check_lengths(function, "block", launch.block, 1, limits.block);
  if (product(launch.block) > limits.threads) {
    fail<RangeError>("{}: a block of {} has {} threads, but this kernel can have {}", function.name, launch.block,
                     product(launch.block), limits.threads);
  }
  if (launch.grid.empty()) launch.grid = covering_grid(function, launch.block, arrays);
  check_lengths(function, "grid", launch.grid, 0, limits.grid);
  return launch;
}

}  // namespace curium::detail
