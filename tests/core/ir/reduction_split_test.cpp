#include "ir/reduction_split.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace curium::detail {
namespace {

std::vector<std::int64_t> lengths() {
  std::vector<std::int64_t> all;
  for (std::int64_t length = 1; length < 300; ++length) all.push_back(length);
  for (std::int64_t power = 512; power <= std::int64_t{1} << 30; power *= 2)
    all.insert(all.end(), {power - 1, power, power + 1, power / 2 * 3});
  return all;
}

/// What the kernels and their workspace take for granted.
bool is_sound(const ReductionSplit& split, std::int64_t outputs, std::int64_t reduced, bool along_rows) {
  const bool covers = split.chunks * split.chunk >= reduced && (split.chunks - 1) * split.chunk < reduced;
  const bool fits_block =
      along_rows || split.threads_per_output * split.width <= reduction_block_threads * split.vector_width;
  const bool merges = split.width <= (along_rows ? 1 : max_tile_outputs) &&
                      divide_up(outputs, split.width) * split.chunks <= reduction_blocks;
  return covers && split.threads_per_output > 0 && fits_block && (split.chunks == 1 || merges);
}

TEST(ReductionSplit, EverySplitCoversItsPointsAndFitsItsBlocks) {
  const std::vector<std::int64_t> all = lengths();
  for (const ReduceSpec& reduction : {ReduceSpec{Reducer::Sum, 1, true}, ReduceSpec{Reducer::Sum, 1, false},
                                      ReduceSpec{Reducer::Sum, 1, false, true}}) {
    for (const std::int64_t vector_width : {1, 2, 4, 8, 16}) {
      for (const std::int64_t outputs : all) {
        for (const std::int64_t reduced : all) {
          ASSERT_TRUE(is_sound(split_reduction(outputs, reduced, reduction, vector_width), outputs, reduced,
                               reduction.reduced_axis_is_fastest))
              << outputs << " outputs of " << reduced << " points, in vectors of " << vector_width;
        }
      }
    }
  }
}

}  // namespace
}  // namespace curium::detail
