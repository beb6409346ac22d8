#include "ops/sparse/pattern.hpp"

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/scans.hpp"
#include "curium/scatter.hpp"
#include "curium/selection.hpp"
#include "curium/sorting.hpp"
#include "ops/index/lookup.hpp"
#include "ops/linalg/matrices.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// From one row's keys to the next's. A matrix with no columns has no keys, but they are still divided by this.
std::int64_t key_stride(sparse::Shape shape) { return std::max<std::int64_t>(shape.columns, 1); }

Array stored_indices(const Array& array, sparse::Shape shape, std::int64_t entries, bool is_wide) {
  const bool is_narrow = !is_wide && std::max({shape.rows, shape.columns, entries}) < INT32_MAX;
  return array.cast(is_narrow ? DType::Int32 : DType::Int64).evaluate();
}

Cooperation waiting_here(std::string_view operation) {
  refuse_in_trace(message("{}, which finds a new sparse pattern,", operation),
                  "do that before the call, and give the matrix other values with with_data");
  before_blocking();
  return {.garbage = caller().garbage};
}

}  // namespace

Pattern::Pattern(sparse::Shape shape, const Array& offsets, const Array& indices, bool is_wide)
    : shape_(shape),
      offsets_(stored_indices(offsets, shape, indices.size(), is_wide)),
      indices_(stored_indices(indices, shape, indices.size(), is_wide)) {
  if (entries() == 0) return;
  const Array lengths = take_columns(offsets_, 1, shape.rows + 1) - take_columns(offsets_, 0, shape.rows);
  longest_row_ = max(lengths).item<std::int64_t>();
}

std::shared_ptr<const Pattern> Pattern::of_keys(sparse::Shape shape, const Array& keys, bool is_wide) {
  const Array first_keys = counting_to(shape.rows + 1, keys.device()) * key_stride(shape);
  return std::make_shared<Pattern>(shape, searchsorted(keys, first_keys), keys % key_stride(shape), is_wide);
}

Array Pattern::entry_rows() const {
  const Array numbers = seq({entries()}, 0, 1, indices_.dtype(), indices_.device());
  return (searchsorted(offsets_, numbers, Side::Right) - 1).cast(indices_.dtype());
}

Array Pattern::keys() const { return keys_of(entry_rows(), indices_, shape_); }

Pattern::Transposition Pattern::transposition() const {
  // It is the same for every replay, so a trace has it computed now.
  const Recorder::Activation untraced(nullptr);
  const EngineGuard guard(engine_of(indices_));
  if (transposition_) return *transposition_;
  const NewPattern finding("transpose", indices_.device());
  const Array sources = argsort(indices_).evaluate();
  const Array columns = seq({shape_.columns + 1}, 0, 1, indices_.dtype(), indices_.device());
  auto pattern = std::make_shared<Pattern>(sparse::Shape{shape_.columns, shape_.rows},
                                           searchsorted(gathered(indices_, sources), columns),
                                           gathered(entry_rows(), sources).copy(), is_wide());
  if (!transposition_) transposition_ = {std::move(pattern), sources};  // a long pass may have let another thread in
  return *transposition_;
}

std::pair<Array, Array> Pattern::find(const Array& sought) const {
  const Array own = keys().evaluate();
  const Array places = minimum(searchsorted(own, sought), entries() - 1);
  return {places, gathered(own, places) == sought};
}

Pattern::Expansion Pattern::expand(const Array& rows) const {
  const Array zero = zeros({1}, DType::Int64, rows.device());
  if (rows.size() == 0) return {zero, counting_to(0, rows.device()), counting_to(0, rows.device())};
  const Array own_ends = gathered(offsets_, rows.cast(DType::Int64) + 1).cast(DType::Int64);
  const Array ends = cumsum(own_ends - gathered(offsets_, rows));
  const Array places = counting_to(ends[{-1}].item<std::int64_t>(), rows.device());
  const Array owners = searchsorted(ends, places, Side::Right);
  return {concatenate({zero, ends}), owners, places + gathered((own_ends - ends).evaluate(), owners)};
}

NewPattern::NewPattern(std::string_view operation, Device device)
    : waits_here_(waiting_here(operation)), guard_(Engine::of(device)) {}

void check_shape(std::string_view operation, sparse::Shape shape) {
  if (shape.rows < 0 || shape.columns < 0)
    fail<ShapeError>("{}: shape [{},{}] has a negative length", operation, shape.rows, shape.columns);
  if (shape.rows >= INT64_MAX / key_stride(shape))
    fail<RangeError>("{}: shape [{},{}] has 2^63 elements or more", operation, shape.rows, shape.columns);
}

Array keys_of(const Array& rows, const Array& columns, sparse::Shape shape) {
  return (rows.cast(DType::Int64) * key_stride(shape)) + columns.cast(DType::Int64);
}

Entries merged(const Entries& entries) {
  const std::int64_t count = entries.keys.size();
  const Array keys = entries.keys.evaluate();
  const auto earlier = [&](const Array& all) { return take_columns(all, 0, count - 1); };
  const auto later = [&](const Array& all) { return take_columns(all, 1, count); };
  if (count < 2 || all_of(earlier(keys) < later(keys)).item<bool>()) return {keys, entries.values.copy().evaluate()};

  const Array order = argsort(keys);
  const Array sorted = gathered(keys, order).copy().evaluate();
  const Array values = gathered(entries.values, order);
  const Array is_first = concatenate({ones({1}, DType::Bit, keys.device()), earlier(sorted) != later(sorted)});
  const Array firsts = nonzero(is_first);
  if (firsts.size() == count) return {sorted, values.copy().evaluate()};
  const Array sums = zeros({firsts.size()}, values.dtype(), keys.device());
  scatter_add(gathered(sums, cumsum(is_first.cast(DType::Int64)) - 1), {rest}, values);
  return {gathered(sorted, firsts).copy().evaluate(), sums.evaluate()};
}

sparse::Matrix matrix_of(const Entries& entries, sparse::Shape shape, bool is_wide) {
  return {Pattern::of_keys(shape, entries.keys, is_wide), entries.values};
}

Array gathered(const Array& array, const Array& indices) {
  const EngineGuard guard(engine_of(array));
  const Layout& own = array.impl().layout;
  Layout layout = Layout::still(indices.shape());
  for (std::size_t axis = 1; axis < own.rank(); ++axis) layout.add_axis(own.shape[axis], own.strides[axis]);
  layout.offset = own.offset;
  if (layout.size() == 0) return zeros(layout.shape, array.dtype(), array.device());
  return look_up(array, layout, std::array{Lookup{indices.cast(DType::Int64), 0, own.strides[0], true}});
}

Array counting_to(std::int64_t count, Device device) { return seq({count}, 0, 1, DType::Int64, device); }

}  // namespace curium::detail
