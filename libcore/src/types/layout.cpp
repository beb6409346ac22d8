#include "types/layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace curium::detail {
namespace {

/// A row-major position as one coordinate per axis.
Dims coordinates_of(std::int64_t position, const Dims& shape) {
  Dims coordinates = Dims::filled(shape.size(), 0);
  for (std::size_t axis = shape.size(); position != 0 && axis-- > 0;) {
    coordinates[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return coordinates;
}

std::int64_t dot(const Dims& a, const Dims& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), std::int64_t{0});
}

/// Each axis of `outer` moves the coordinates in `inner` by a fixed step, provided that no
/// combination of steps carries from one coordinate into the next.
std::optional<Layout> compose_without_carry(const Layout& outer, const Layout& inner) {
  const Dims start = coordinates_of(outer.offset, inner.shape);
  Dims least = start;
  Dims most = start;
  Layout result{outer.shape, Dims::filled(outer.rank(), 0), inner.offset + dot(start, inner.strides)};
  for (std::size_t axis = 0; axis < outer.rank(); ++axis) {
    if (outer.shape[axis] == 1 || outer.strides[axis] == 0) continue;
    Dims step = coordinates_of(outer.offset + outer.strides[axis], inner.shape);
    for (std::size_t i = 0; i < inner.rank(); ++i) {
      step[i] -= start[i];
      (step[i] < 0 ? least : most)[i] += step[i] * (outer.shape[axis] - 1);
      if (least[i] < 0 || most[i] >= inner.shape[i]) return std::nullopt;
    }
    result.strides[axis] = dot(step, inner.strides);
  }
  return result;
}

/// The same positions, visited in increasing order of stride from the last axis to the first.
Layout ascending(const Layout& layout) {
  Layout result = layout.permuted(layout.axes_by_stride());
  result.offset = layout.span().begin;
  for (std::int64_t& stride : result.strides) stride = std::abs(stride);
  return result.collapsed();
}

}  // namespace

Layout Layout::contiguous(const Dims& shape) {
  Layout layout{shape, shape};
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    layout.strides[axis] = stride;
    stride *= shape[axis];
  }
  return layout;
}

bool Layout::is_contiguous() const {
  std::int64_t expected = 1;
  for (std::size_t axis = rank(); axis-- > 0;) {
    if (shape[axis] != 1 && strides[axis] != expected) return size() == 0;
    expected *= shape[axis];
  }
  return true;
}

bool Layout::lies_last(std::size_t axis) const {
  if (axis >= rank() || strides[axis] != 1 || shape[axis] < 2) return false;
  std::int64_t expected = shape[axis];
  for (std::size_t other = rank(); other-- > 0;) {
    if (other == axis || shape[other] == 1) continue;
    if (strides[other] != expected) return false;
    expected *= shape[other];
  }
  return !is_contiguous();
}

std::int64_t Layout::distinct_size() const {
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    if (strides[axis] != 0 || shape[axis] == 0) count *= shape[axis];
  }
  return count;
}

Span Layout::span() const {
  Span result{offset, offset + 1};
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    (strides[axis] < 0 ? result.begin : result.end) += strides[axis] * (shape[axis] - 1);
  }
  return result;
}

Layout Layout::permuted(const Dims& axes) const {
  Layout result{{}, {}, offset};
  for (const std::int64_t axis : axes) result.add_axis(shape[axis], strides[axis]);
  return result;
}

Layout Layout::broadcast_to(const Dims& target) const {
  Layout result{target, Dims::filled(target.size(), 0), offset};
  for (std::size_t back = 1; back <= std::min(rank(), target.size()); ++back) {
    if (shape[rank() - back] != 1) result.strides[target.size() - back] = strides[rank() - back];
  }
  return result;
}

Layout Layout::collapsed() const {
  Layout result{{}, {}, offset};
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    if (shape[axis] == 1) continue;
    if (result.rank() > 0 && result.strides.back() == shape[axis] * strides[axis]) {
      result.shape.back() *= shape[axis];
      result.strides.back() = strides[axis];
    } else {
      result.add_axis(shape[axis], strides[axis]);
    }
  }
  return result;
}

Dims Layout::axes_by_stride() const {
  Dims axes = shape;
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::sort(axes, {}, [&](std::int64_t axis) { return std::pair(-std::abs(strides[axis]), axis); });
  return axes;
}

std::optional<Dims> Layout::dense_order() const {
  Dims order = axes_by_stride();
  if (!permuted(order).is_contiguous()) return std::nullopt;
  return order;
}

bool operator==(const Layout& a, const Layout& b) {
  if (a.offset != b.offset || a.shape != b.shape) return false;
  for (std::size_t axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] != 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

std::optional<Layout> compose(const Layout& outer, const Layout& inner) {
  if (outer.size() == 0) return Layout::contiguous(outer.shape);
  if (inner.is_contiguous()) return Layout{outer.shape, outer.strides, outer.offset + inner.offset};
  if (outer.shape == inner.shape && outer.is_contiguous()) return inner;
  return compose_without_carry(outer, inner.collapsed());
}

std::vector<Layout> complement(const Layout& layout, std::int64_t size) {
  const Layout taken = ascending(layout);
  std::vector<Layout> gaps;

  // Between one step of an axis and the next lies whatever the axes inside it do not span.
  std::int64_t inner_span = 1;
  for (std::size_t axis = taken.rank(); axis-- > 0;) {
    const std::int64_t gap = taken.strides[axis] - inner_span;
    if (gap < 0) return {Layout::contiguous({size})};
    if (gap > 0) {
      Layout& between = gaps.emplace_back(Layout{{}, {}, taken.offset + inner_span});
      for (std::size_t outer = 0; outer <= axis; ++outer) between.add_axis(taken.shape[outer], taken.strides[outer]);
      between.shape.back() -= 1;
      between.add_axis(gap, 1);
    }
    inner_span += taken.strides[axis] * (taken.shape[axis] - 1);
  }

  const std::int64_t before = taken.offset;
  const std::int64_t end = before + inner_span;
  if (before > 0 && before == size - end) {
    gaps.push_back({{2, before}, {end, 1}});
    return gaps;
  }
  if (before > 0) gaps.push_back({{before}, {1}});
  if (end < size) gaps.push_back({{size - end}, {1}, end});
  return gaps;
}

bool has_distinct_positions(const Layout& layout) {
  const Dims axes = layout.axes_by_stride();
  std::int64_t reach = 0;
  for (std::size_t place = axes.size(); place-- > 0;) {
    const std::int64_t length = layout.shape[axes[place]];
    const std::int64_t stride = std::abs(layout.strides[axes[place]]);
    if (length > 1 && stride <= reach) return false;
    reach += (length - 1) * stride;
  }
  return true;
}

bool are_apart(const Layout& a, const Layout& b) {
  // The positions modulo the period, if the span does not pass a multiple of it.
  const auto residues = [](Layout layout, std::int64_t period) {
    std::ranges::replace_if(layout.strides, [&](std::int64_t stride) { return stride % period == 0; }, 0);
    layout.offset %= period;
    return layout.span();
  };
  const auto are_apart_modulo = [&](std::int64_t period) {
    if (period < 2) return false;
    const Span one = residues(a, period);
    const Span other = residues(b, period);
    return std::min(one.begin, other.begin) >= 0 && std::max(one.end, other.end) <= period &&
           (one.end <= other.begin || other.end <= one.begin);
  };
  return has_distinct_positions(a) && has_distinct_positions(b) &&
         (are_apart_modulo(INT64_MAX) || std::ranges::any_of(a.strides, are_apart_modulo));
}

}  // namespace curium::detail
