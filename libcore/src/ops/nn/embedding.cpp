#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "curium/scatter.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/index/lookup.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/nn/operands.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// A view of the rows at Int64 indices that have been checked.
Array rows_at(const Array& table, const Array& indices) {
  const Layout& own = table.impl().layout;
  Layout layout = Layout::still(indices.shape());
  layout.add_axis(own.shape[1], own.strides[1]);
  layout.offset = own.offset;
  return look_up(table, layout, std::array{Lookup{indices, 0, own.strides[0], true}});
}

Array sums_by_index(const Array& rows, const Array& indices, std::int64_t count) {
  Array sums = zeros({count, columns_of(rows)}, wide_type(rows.dtype()), rows.device());
  scatter_add(rows_at(sums, indices), {rest}, rows);
  return sums;
}

/// A batch names few of a vocabulary's rows, so the sums go to a table of the batch's size, and are looked up from
/// there.
Array table_cotangent(const Array& rows, const Array& indices, std::int64_t table_rows) {
  const std::int64_t count = indices.size();
  if (table_rows <= 2 * count) return sums_by_index(rows, indices, table_rows);
  const Array sorted = sort(indices);
  const auto first_places = [&](const Array& sought) {
    return minimum(searchsorted(sorted, sought), count - 1).cast(DType::Int64);
  };
  const Array sums = sums_by_index(rows, first_places(indices), count);
  const Array numbers = seq({table_rows}, 0, 1, DType::Int64, rows.device());
  const Array places = first_places(numbers);
  return where(rows_at(as_column(sorted), places) == as_column(numbers), rows_at(sums, places), 0);
}

}  // namespace

Array nn::embedding(const Array& indices, const Array& weight, std::optional<std::int64_t> padding_index) {
  check_floats("embedding", "weight", weight);
  check_same_device("embedding", indices, weight);
  if (weight.rank() != 2) fail<ShapeError>("embedding: the weight has shape {}, not [rows, width]", weight.shape());
  const std::int64_t count = rows_of(weight);
  if (padding_index && (*padding_index < -count || *padding_index >= count))
    fail<IndexError>("embedding: the padding index {} is out of range for {} rows", *padding_index, count);

  const EngineGuard guard(engine_of(weight));
  const Array checked = checked_classes("embedding", "index", indices, count).copy();
  if (checked.size() == 0 || weight.size() == 0)
    return zeros(stacked(indices.shape(), {columns_of(weight)}), weight.dtype(), weight.device());
  Array value = untaped([&] { return rows_at(weight, checked).copy(); });
  if (!is_taped(weight)) return value;
  return record(value, weight, [checked, count, padding_index](const Array& cotangent) {
    const Array flat = in_shape(checked, {checked.size()});
    const Array rows = in_shape(cotangent, {flat.size(), columns_of(cotangent)});
    const Array counted = padding_index ? where(as_column(flat) == (*padding_index + count) % count, 0, rows) : rows;
    return table_cotangent(counted, flat, count).cast(cotangent.dtype());
  });
}

}  // namespace curium
