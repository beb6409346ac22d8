// The arithmetic of layouts, and the index of readers that stands on it, against brute force.

#include "types/layout.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <random>

#include "graph/node.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;
using Positions = std::vector<std::int64_t>;

Positions positions_of(const Layout& layout) {
  Positions positions{layout.offset};
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    Positions longer;
    for (const std::int64_t start : positions) {
      for (std::int64_t i = 0; i < layout.shape[axis]; ++i) longer.push_back(start + i * layout.strides[axis]);
    }
    positions = std::move(longer);
  }
  return positions;
}

class Layouts : public ::testing::Test {
 protected:
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_() % (most - least + 1));
  }

  Dims any_shape() {
    Dims shape;
    for (std::int64_t rank = between(1, 4); rank > 0; --rank) shape.push_back(between(1, 6));
    return shape;
  }

  /// What slicing, stepping, reversing and transposing can make of a contiguous array.
  Layout any_view(const Dims& shape) {
    Layout view = Layout::contiguous(shape);
    for (std::size_t axis = 0; axis < view.rank(); ++axis) {
      if (between(0, 2) == 0) continue;
      const std::int64_t first = between(0, shape[axis] - 1);
      const std::int64_t last = between(0, shape[axis] - 1);
      const std::int64_t step = between(1, 2) * (last < first ? -1 : 1);
      view.offset += first * view.strides[axis];
      view.shape[axis] = (last - first) / step + 1;
      view.strides[axis] *= step;
    }
    Dims axes = shape;
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::shuffle(axes, random_);
    return view.permuted(axes);
  }

 private:
  std::mt19937_64 random_{1};
};

TEST_F(Layouts, SpanCollapsedAndIsContiguousAgreeWithThePositions) {
  for (int trial = 0; trial < 2000; ++trial) {
    const Layout view = any_view(any_shape());
    const Positions positions = positions_of(view);
    const auto leaps = [](std::int64_t from, std::int64_t to) { return to != from + 1; };
    ASSERT_EQ(view.span().begin, std::ranges::min(positions)) << trial;
    ASSERT_EQ(view.span().end, std::ranges::max(positions) + 1) << trial;
    ASSERT_EQ(positions_of(view.collapsed()), positions) << trial;
    ASSERT_EQ(view.is_contiguous(), std::ranges::adjacent_find(positions, leaps) == positions.end()) << trial;
  }
}

TEST_F(Layouts, ComposePicksWhatTwoLookUpsWould) {
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Layout inner = any_view(any_shape());
    const bool flattens = trial % 2 == 1;
    Layout outer = any_view(flattens ? Dims{inner.size()} : inner.shape);
    if (trial % 3 == 0) outer.add_axis(2, 0);
    const std::optional<Layout> composed = compose(outer, inner);
    if (!composed) {
      ASSERT_TRUE(flattens) << "a view of a view always has strides; trial " << trial;
      ++refused;
      continue;
    }
    const Positions table = positions_of(inner);
    Positions expected = positions_of(outer);
    for (std::int64_t& position : expected) position = table.at(position);
    ASSERT_EQ(composed->shape, outer.shape) << trial;
    ASSERT_EQ(positions_of(*composed), expected) << trial;
  }
  EXPECT_GT(refused, 0) << "no flattened transpose was tried";
}

TEST_F(Layouts, AViewAndItsComplementCoverEachPositionOnce) {
  for (int trial = 0; trial < 5000; ++trial) {
    const Dims shape = any_shape();
    const Layout view = any_view(shape);
    std::vector<Layout> parts = complement(view, product(shape));
    parts.push_back(view);
    std::vector<int> visits(product(shape));
    for (const Layout& part : parts) {
      ASSERT_GT(part.size(), 0) << trial;
      for (const std::int64_t position : positions_of(part)) ++visits.at(position);
    }
    ASSERT_EQ(visits, std::vector(visits.size(), 1)) << trial;
  }
}

TEST_F(Layouts, TheComplementOfInterleavedAxesMissesNothing) {
  const Layout interleaved{{3, 3}, {3, 2}, 1};
  Positions covered = positions_of(interleaved);
  for (const Layout& part : complement(interleaved, 14)) std::ranges::copy(positions_of(part), back_inserter(covered));
  EXPECT_THAT(covered, ::testing::IsSupersetOf(positions_of(Layout::contiguous({14}))));
}

TEST_F(Layouts, ReadersFindTheEdgesThatOverlapASpan) {
  Readers readers;
  std::deque<Edge> edges;
  std::vector<Edge*> present;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::int64_t begin = between(0, 2000);
    const std::int64_t length = between(1, std::int64_t{1} << between(0, 9));
    if (const std::int64_t action = between(0, 3); action < 2) {
      const Layout read = action == 0 ? Layout{{length}, {1}, begin} : Layout{{length}, {-1}, begin + length - 1};
      present.push_back(&edges.emplace_back(Edge{{nullptr, read}, nullptr}));
      readers.add(*present.back());
    } else if (action == 2 && !present.empty()) {
      std::swap(present[between(0, std::ssize(present) - 1)], present.back());
      readers.remove(*present.back());
      present.pop_back();
    } else {
      std::vector<Edge*> expected = present;
      std::erase_if(expected, [&](const Edge* edge) {
        return edge->layout.span().end <= begin || edge->layout.span().begin >= begin + length;
      });
      std::vector<Edge*> found = readers.overlapping({begin, begin + length});
      std::ranges::sort(expected);
      std::ranges::sort(found);
      ASSERT_EQ(found, expected) << trial;
    }
  }
}

}  // namespace
}  // namespace curium::testing
