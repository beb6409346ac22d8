#include <algorithm>
#include <string>

#include "array/shape.hpp"
#include "array/view.hpp"
#include "curium/error.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

template <class Kind>
std::size_t count_of(std::span<const Index> indices) {
  return std::ranges::count_if(indices, [](const Index& index) { return std::holds_alternative<Kind>(index); });
}

std::string to_text(const Range& range) {
  const auto bound = [](const std::optional<std::int64_t>& value) { return value ? std::to_string(*value) : ""; };
  return bound(range.first) + (range.exclusive ? "..." : "..") + bound(range.last);
}

std::int64_t from_start(std::int64_t position, std::int64_t length) {
  return position < 0 ? position + length : position;
}

/// Applies indices to a layout, one axis after another.
class Slicer {
 public:
  Slicer(const Layout& source, std::span<const Index> indices)
      : source_(source),
        result_{{}, {}, source.offset},
        rest_rank_(source.rank() - count_of<std::int64_t>(indices) - count_of<Range>(indices)),
        names_one_element_(count_of<std::int64_t>(indices) == indices.size()) {
    for (const Index& index : indices) std::visit([this](const auto& kind) { take(kind); }, index);
    checked_size(result_.shape);
  }

  const Layout& result() const { return result_; }

 private:
  std::int64_t length() const { return source_.shape[axis_]; }
  bool contains(std::int64_t position) const { return position >= 0 && position < length(); }

  void take(std::int64_t index) {
    const std::int64_t position = from_start(index, length());
    if (!contains(position)) {
      // Numo tells a missing element from a missing slice.
      const std::string text = message("index {} is out of range for axis {} of shape {}", index, axis_, source_.shape);
      if (names_one_element_) throw IndexError(text);
      throw RangeError(text);
    }
    result_.offset += position * source_.strides[axis_++];
  }

  void take(const Range& range) {
    if (range.step == 0) fail<ArgumentError>("the step of range {} is zero", to_text(range));
    const bool forwards = range.step > 0;
    const std::int64_t first = from_start(range.first.value_or(forwards ? 0 : -1), length());
    std::int64_t last = from_start(range.last.value_or(forwards ? -1 : 0), length());
    if (range.last && range.exclusive && last >= -1 && last <= length()) last += forwards ? -1 : 1;
    if ((range.first || range.last) && !(contains(first) && contains(last))) {
      fail<RangeError>("range {} is out of range for axis {} of shape {}", to_text(range), axis_, source_.shape);
    }

    const bool is_empty = length() == 0 || (forwards ? last < first : first < last);
    const std::int64_t count = is_empty ? 0 : (last - first) / range.step + 1;
    const std::int64_t stride = source_.strides[axis_++];
    if (!is_empty) result_.offset += first * stride;
    result_.add_axis(count, count > 1 ? stride * range.step : stride);
  }

  void take(NewAxis /*index*/) { result_.add_axis(1, 0); }

  void take(RestAxes /*index*/) {
    for (std::size_t i = 0; i < rest_rank_; ++i) take(all);
  }

  const Layout& source_;
  Layout result_;
  std::size_t rest_rank_;
  bool names_one_element_;
  std::size_t axis_ = 0;
};

}  // namespace

Array Array::operator[](std::span<const Index> indices) const {
  const std::size_t taken = count_of<std::int64_t>(indices) + count_of<Range>(indices);
  const std::size_t rests = count_of<RestAxes>(indices);
  if (rests > 1) fail<IndexError>("{} indices stand for the remaining axes; only one may", rests);
  if (taken == rank() || (rests == 1 && taken < rank()))
    return with_layout(*this, Slicer(view_->layout, indices).result());
  if (taken == 1 && indices.size() == 1) return pick(*this, Slicer(Layout::contiguous({size()}), indices).result());
  fail<IndexError>("{} indices do not fit shape {}; give one for each axis, or one in all", taken, shape());
}

}  // namespace curium
