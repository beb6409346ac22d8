#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "curium/dims.hpp"
#include "support/integers.hpp"

namespace curium::detail {

/// The positions from `begin` up to, but without, `end`.
struct Span {
  std::int64_t begin;
  std::int64_t end;
};

/// Where the elements of an n-d array lie in a flat one: element (i, j, ...) is at
/// `offset + i * strides[0] + j * strides[1] + ...`. The stride of an axis of length 1 means nothing.
struct Layout {
  Dims shape;
  Dims strides;
  std::int64_t offset = 0;

  static Layout contiguous(const Dims& shape);
  /// Every element is at position 0.
  static Layout still(const Dims& shape) { return {shape, Dims::filled(shape.size(), 0)}; }

  std::size_t rank() const { return shape.size(); }
  std::int64_t size() const { return product(shape); }
  bool is_contiguous() const;

  /// Whether it is dense with that axis last in memory, and not in row-major order.
  bool lies_last(std::size_t axis) const;

  /// The size without the repeats that broadcasting adds.
  std::int64_t distinct_size() const;
  bool repeats() const { return distinct_size() != size(); }

  /// The smallest span that holds every element. The layout must not be empty.
  Span span() const;

  void add_axis(std::int64_t length, std::int64_t stride) {
    shape.push_back(length);
    strides.push_back(stride);
  }

  Layout permuted(const Dims& axes) const;

  /// `target` must be a shape that this one broadcasts to.
  Layout broadcast_to(const Dims& target) const;

  /// The same elements in the same order, with as few axes as that takes.
  Layout collapsed() const;

  /// The axes from the longest stride to the shortest.
  Dims axes_by_stride() const;

  /// Those axes, if the layout is contiguous when it has them in that order.
  std::optional<Dims> dense_order() const;

  friend bool operator==(const Layout& a, const Layout& b);
};

/// `outer` picks from the row-major elements of an array that `inner` lays out. Gives the layout of
/// what it picks, if strides can express that.
std::optional<Layout> compose(const Layout& outer, const Layout& inner);

/// True only if no position comes twice, in one of the two or in both. It finds that for the parts of a split along any
/// one axis. Neither is empty.
bool are_apart(const Layout& a, const Layout& b);

/// Likewise, for one.
bool has_distinct_positions(const Layout& layout);

/// Layouts that cover every one of `size` positions that `layout` does not. They cover nothing else,
/// unless its axes interleave.
std::vector<Layout> complement(const Layout& layout, std::int64_t size);

}  // namespace curium::detail
