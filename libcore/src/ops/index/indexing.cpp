#include "scalar/indexing.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/scatter.hpp"
#include "curium/shaping.hpp"
#include "ops/index/lookup.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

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

std::size_t axes_taken(std::span<const Index> indices) {
  return indices.size() - count_of<NewAxis>(indices) - count_of<RestAxes>(indices);
}

/// Applies indices to a layout, one axis after another. An index array leaves an axis of stride 0, and
/// a Lookup that says what to add along it.
class Slicer {
 public:
  Slicer(const Layout& source, std::span<const Index> indices)
      : source_(source),
        result_{{}, {}, source.offset},
        rest_rank_(source.rank() - axes_taken(indices)),
        names_one_element_(count_of<std::int64_t>(indices) == indices.size()) {
    for (const Index& index : indices) std::visit([this](const auto& kind) { take(kind); }, index);
    checked_size(result_.shape);
  }

  const Layout& result() const { return result_; }
  const std::vector<Lookup>& lookups() const { return lookups_; }

 private:
  std::int64_t length() const { return source_.shape[axis_]; }
  bool contains(std::int64_t position) const { return position >= 0 && position < length(); }

  void take(std::int64_t index) {
    const std::int64_t position = scalar::from_start(index, length());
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
    const std::int64_t first = scalar::from_start(range.first.value_or(forwards ? 0 : -1), length());
    std::int64_t last = scalar::from_start(range.last.value_or(forwards ? -1 : 0), length());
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

  void take(const Array& index) {
    if (index.rank() == 0 && is_integer(index.dtype()) && is_tracing()) {  // a traced number
      lookups_.push_back({checked_positions(index, axis_, source_.shape), 0, source_.strides[axis_++], false});
      return;
    }
    if (index.rank() != 1)
      fail<IndexError>("the index array for axis {} has shape {}, not one axis", axis_, index.shape());
    const Array positions = checked_positions(index, axis_, source_.shape);
    lookups_.push_back({positions, result_.rank(), source_.strides[axis_++], index.dtype() != DType::Bit});
    result_.add_axis(positions.size(), 0);
  }

  void take(NewAxis /*index*/) { result_.add_axis(1, 0); }

  void take(RestAxes /*index*/) {
    for (std::size_t i = 0; i < rest_rank_; ++i) take(all);
  }

  const Layout& source_;
  Layout result_;
  std::vector<Lookup> lookups_;
  std::size_t rest_rank_;
  bool names_one_element_;
  std::size_t axis_ = 0;
};

Array slice(const Array& array, std::span<const Index> indices) {
  const Slicer slicer(array.impl().layout, indices);
  // A plain number would give a strided view, which a sum or a product may go through in another order.
  const auto is_number = [](const Lookup& lookup) { return lookup.positions.rank() == 0; };
  if (!slicer.lookups().empty() && std::ranges::all_of(slicer.lookups(), is_number) && !slicer.result().is_contiguous())
    refuse_in_trace("a traced index of a slice that is not contiguous", "index by an array of one position");
  return slicer.lookups().empty() ? with_layout(array, slicer.result())
                                  : look_up(array, slicer.result(), slicer.lookups());
}

Array take_flat(const Array& array, const Array& index) {
  if (index.dtype() == DType::Bit && index.shape() != array.shape()) {
    fail<ShapeError>("a mask of shape {} does not fit shape {}", index.shape(), array.shape());
  }
  const Array positions = checked_positions(flatten(index), 0, {array.size()});

  // Each axis takes its own digit of the positions, so a strided array needs no table of offsets.
  const Layout layout = array.size() == 0 ? Layout() : array.impl().layout.collapsed();
  std::vector<Lookup> lookups;
  Array quotients = positions;
  for (std::size_t axis = layout.rank(); axis-- > 1; quotients = quotients / layout.shape[axis]) {
    lookups.push_back({quotients % layout.shape[axis], 0, layout.strides[axis], false});
  }
  lookups.push_back({quotients, 0, layout.rank() > 0 ? layout.strides[0] : 0, index.dtype() != DType::Bit});
  const Array taken = look_up(array, {positions.shape(), {0}, layout.offset}, lookups);
  return index.dtype() == DType::Bit ? taken : reshape(taken, index.shape());
}

void check_devices(const Array& array, std::span<const Index> indices) {
  for (const Index& index : indices) {
    if (const auto* positions = std::get_if<Array>(&index)) check_same_device("indexing", array, *positions);
  }
}

}  // namespace

Array Array::operator[](std::span<const Index> indices) const {
  check_devices(*this, indices);
  const std::size_t taken = axes_taken(indices);
  const std::size_t rests = count_of<RestAxes>(indices);
  if (rests > 1) fail<IndexError>("{} indices stand for the remaining axes; only one may", rests);
  if (indices.size() == 1 && count_of<Array>(indices) == 1) return take_flat(*this, std::get<Array>(indices.front()));
  if (taken == rank() || (rests == 1 && taken < rank())) return slice(*this, indices);
  if (taken == 1 && indices.size() == 1) return pick(*this, Slicer(Layout::contiguous({size()}), indices).result());
  fail<IndexError>("{} indices do not fit shape {}; give one for each axis, or one in all", taken, shape());
}

Array at(const Array& array, std::span<const Index> indices) {
  if (indices.size() != array.rank() || indices.empty()) {
    fail<ArgumentError>("at: {} indices do not fit shape {}; give one for each axis", indices.size(), array.shape());
  }
  if (count_of<Array>(indices) + count_of<Range>(indices) != indices.size()) {
    throw IndexError("at: each index must be an array or a range");
  }
  check_devices(array, indices);

  std::vector<Lookup> lookups;
  for (std::size_t axis = 0; axis < array.rank(); ++axis) {
    const auto* const given = std::get_if<Array>(&indices[axis]);
    const Array positions = given != nullptr
                                ? checked_positions(*given, axis, array.shape())
                                : seq({array.shape()[axis]}, 0, 1, DType::Int64, array.device())[{indices[axis]}];
    if (axis > 0 && positions.shape() != lookups.front().positions.shape()) {
      fail<ShapeError>("at: the indices have shapes {} and {}", lookups.front().positions.shape(), positions.shape());
    }
    lookups.push_back({positions, 0, array.impl().layout.strides[axis], true});
  }
  const Layout origin{{}, {}, array.impl().layout.offset};
  return look_up(array, origin.broadcast_to(lookups.front().positions.shape()), lookups);
}

}  // namespace curium
