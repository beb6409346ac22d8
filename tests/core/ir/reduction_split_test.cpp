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
bool is_sound(const FoldCut& cut, std::int64_t outputs, std::int64_t reduced, bool along_rows) {
  const bool covers = cut.chunks * cut.chunk >= reduced && (cut.chunks - 1) * cut.chunk < reduced;
  const bool fits_block = along_rows || cut.sharers * cut.width <= fold_block_threads * cut.lanes;
  const bool merges =
      cut.width <= (along_rows ? 1 : max_tile_outputs) && divide_up(outputs, cut.width) * cut.chunks <= fold_blocks;
  return covers && cut.sharers > 0 && fits_block && (cut.chunks == 1 || merges);
}

TEST(FoldCut, EveryCutCoversItsPointsAndFitsItsBlocks) {
  const std::vector<std::int64_t> all = lengths();
  for (const Fold& fold :
       {Fold{Reducer::Sum, 1, true}, Fold{Reducer::Sum, 1, false}, Fold{Reducer::Sum, 1, false, true}}) {
    for (const std::int64_t lanes : {1, 2, 4, 8, 16}) {
      for (const std::int64_t outputs : all) {
        for (const std::int64_t reduced : all) {
          ASSERT_TRUE(is_sound(cut_fold(outputs, reduced, fold, lanes), outputs, reduced, fold.reduced_axis_is_fastest))
              << outputs << " outputs of " << reduced << " points, in packs of " << lanes;
        }
      }
    }
  }
}

}  // namespace
}  // namespace curium::detail
