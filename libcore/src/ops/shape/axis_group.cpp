#include "ops/shape/axis_group.hpp"

#include <algorithm>
#include <bitset>

#include "curium/shaping.hpp"
#include "support/integers.hpp"
#include "types/shape.hpp"

namespace curium::detail {

AxisGroup::AxisGroup(std::string_view operation, const Dims& shape, const Dims& axes) : shape_(shape) {
  std::bitset<max_rank> named;
  for (const std::int64_t axis : axes) named.set(checked_axis(operation, axis, shape.size()));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    (named[axis] || axes.empty() ? members_ : order_).push_back(static_cast<std::int64_t>(axis));
  }
  for (const std::int64_t axis : members_) order_.push_back(axis);
}

std::int64_t AxisGroup::length() const {
  std::int64_t length = 1;
  for (const std::int64_t axis : members_) length *= shape_[axis];
  return length;
}

bool AxisGroup::contains(std::int64_t axis) const { return std::ranges::binary_search(members_, axis); }

Dims AxisGroup::reduced_shape(bool keepdims) const {
  Dims reduced;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    const bool is_member = contains(static_cast<std::int64_t>(axis));
    if (!is_member || keepdims) reduced.push_back(is_member ? 1 : shape_[axis]);
  }
  return reduced;
}

bool AxisGroup::is_adjacent() const {
  return members_.empty() || members_.back() - members_[0] + 1 == std::ssize(members_);
}

Lines AxisGroup::lines() const {
  if (members_.empty()) return {1, 1, 1};
  return {product({shape_.begin(), shape_.begin() + members_[0]}), length(),
          product({shape_.begin() + members_.back() + 1, shape_.end()})};
}

Array AxisGroup::to_rows(const Array& array) const { return transpose(array, order_); }

Array AxisGroup::from_rows(const Array& rows) const {
  if (std::ranges::is_sorted(order_)) return rows;
  Dims inverse = order_;
  for (std::size_t i = 0; i < order_.size(); ++i) inverse[order_[i]] = static_cast<std::int64_t>(i);
  return transpose(rows, inverse).copy();
}

}  // namespace curium::detail
