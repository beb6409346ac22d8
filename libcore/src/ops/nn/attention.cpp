#include <cmath>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "curium/shaping.hpp"
#include "graph/engine_guard.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/nn/attending.hpp"
#include "ops/nn/operands.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// The axes before the heads.
Dims items_of(const Array& array) {
  return Dims(std::span(array.shape().begin(), std::max<std::size_t>(array.rank(), 3) - 3));
}
std::int64_t heads_of(const Array& array) { return array.rank() < 3 ? 1 : array.shape()[array.rank() - 3]; }

/// With four axes, where the batch is `items` as one.
Array as_batch(const Array& array, const Dims& items) {
  const Dims lengths{heads_of(array), rows_of(array), columns_of(array)};
  const bool is_whole = array.size() == product(items) * product(lengths);
  return in_shape(is_whole ? array : broadcast_to(array, stacked(items, lengths)), stacked({product(items)}, lengths));
}

Array with_heads(const Array& array, std::int64_t heads) {
  const Dims& shape = array.shape();
  if (shape[1] == heads) return array;
  const Array repeated = broadcast_to(with_axis(array, 2), {shape[0], shape[1], heads / shape[1], shape[2], shape[3]});
  return in_shape(repeated, {shape[0], heads, shape[2], shape[3]});
}

/// The axes of the result before its length.
Dims checked_leading_axes(const Array& query, const Array& key, const Array& value) {
  const auto refuse = [&](std::string_view cause) {
    fail<ShapeError>("attention: a query of shape {}, a key of {} and a value of {} do not fit: {}", query.shape(),
                     key.shape(), value.shape(), cause);
  };
  if (std::min({query.rank(), key.rank(), value.rank()}) < 2) refuse("each is [..., heads, length, width]");
  if (columns_of(query) != columns_of(key)) refuse("the query and the key differ in width");
  if (rows_of(key) != rows_of(value) || heads_of(key) != heads_of(value))
    refuse("the key and the value differ in length or in heads");
  if (heads_of(query) != heads_of(key) && (heads_of(key) == 0 || heads_of(query) % heads_of(key) != 0))
    refuse("the key's heads do not divide the query's");
  Dims leading;
  try {
    leading =
        broadcast_shapes("attention", broadcast_shapes("attention", items_of(query), items_of(key)), items_of(value));
  } catch (const ShapeError&) {
    refuse("their batches do not broadcast");
  }
  if (std::max({query.rank(), key.rank(), value.rank()}) > 2) leading.push_back(heads_of(query));
  return leading;
}

Array checked_mask(const Array& mask, const Dims& scores, const Dims& items) {
  if (mask.dtype() != DType::Bit && !is_float(mask.dtype()))
    fail<TypeError>(
        "attention: the mask is {}; give a Bit array of the keys that take part, or floats to add to the scores",
        mask.dtype());
  if (!fills(mask.shape(), scores))
    fail<ShapeError>("attention: a mask of shape {} does not broadcast to the scores' {}", mask.shape(), scores);
  const Array rows = in_shape(mask, with_leading_ones(mask.shape(), std::max<std::size_t>(mask.rank(), 2)));
  return as_batch(rows, product(items_of(rows)) == 1 ? Dims{} : items);
}

Array heads_first(const Array& stored, bool has_heads_inside) {
  return has_heads_inside ? transpose(stored, {0, 2, 1, 3}) : stored;
}

Pullback attention_pullback(const AttentionOperands& operands, const AttentionResult& result) {
  return [settings = operands, result, output = Saved(result.stored), mask = saved(operands.mask),
          kept = std::array{Saved(operands.query), Saved(operands.key), Saved(operands.value)}](
             const Array& cotangent, const std::vector<bool>& wanted) {
    const AttentionOperands own{*kept[0],
                                *kept[1],
                                *kept[2],
                                mask ? std::optional(**mask) : std::nullopt,
                                settings.diagonal,
                                settings.scale,
                                settings.allows_tf32};
    // Only the tiles' operations can be differentiated again.
    if (!wanted[3] &&
        !is_any_taped(std::array<Operand, 5>{own.query, own.key, own.value, or_constant(own.mask), cotangent})) {
      if (auto cotangents = fused_cotangents(own, {*output, result.has_heads_inside, result.statistics}, cotangent))
        return *cotangents;
    }
    return tiled_cotangents(own, heads_first(cotangent, result.has_heads_inside), wanted[3]);
  };
}

/// Whether the heads that share their keys can be more queries of one head, so that the keys need no copies.
bool can_fold_heads(const AttentionOperands& operands) {
  const bool is_mask_shared = !operands.mask || (heads_of(*operands.mask) == 1 && rows_of(*operands.mask) == 1);
  return heads_of(operands.key) < heads_of(operands.query) && !operands.diagonal && is_mask_shared;
}

/// The library multiplies scores by log2(e), which would make an infinity of a type's least number, a common term.
Array with_room_to_grow(const Array& mask) {
  constexpr double most = 0x1p127;
  if (mask.dtype() == DType::Bit || mask.dtype() == DType::HFloat) return mask;
  return where(is_finite(mask), minimum(maximum(mask, -most), most), mask);
}

Array attended(AttentionOperands operands) {
  const bool needs_pullback =
      is_any_taped(std::array<Operand, 4>{operands.query, operands.key, operands.value, or_constant(operands.mask)});
  const bool prefers_library = suits_library(operands);
  std::optional<AttentionResult> result =
      prefers_library ? std::nullopt : untaped([&] { return own_attention(operands, needs_pullback); });
  if (result && !needs_pullback) return heads_first(result->stored, result->has_heads_inside);

  if (!result && !prefers_library && can_fold_heads(operands)) {
    const Dims shape = operands.query.shape();
    const std::int64_t groups = heads_of(operands.key);
    operands.query = in_shape(operands.query, {shape[0], groups, shape[1] / groups * shape[2], shape[3]});
    return as_result(in_shape(attended(operands), {shape[0], shape[1], shape[2], columns_of(operands.value)}));
  }

  operands.key = with_heads(operands.key, heads_of(operands.query));
  operands.value = with_heads(operands.value, heads_of(operands.query));
  if (prefers_library && operands.mask) operands.mask = with_room_to_grow(*operands.mask);
  if (prefers_library) result = untaped([&] { return library_attention(operands, needs_pullback); });
  if (prefers_library && !result) result = untaped([&] { return own_attention(operands, needs_pullback); });
  if (!result) result = AttentionResult{untaped([&] { return tiled_attention(operands); })};
  if (!needs_pullback) return heads_first(result->stored, result->has_heads_inside);
  const std::array<Operand, 4> inputs{operands.query, operands.key, operands.value, or_constant(operands.mask)};
  return heads_first(record_result(result->stored, inputs,
                                   [&](const Array& taped) {
                                     return attention_pullback(operands,
                                                               {taped, result->has_heads_inside, result->statistics});
                                   }),
                     result->has_heads_inside);
}

}  // namespace

Array nn::attention(const Array& query, const Array& key, const Array& value, const std::optional<Array>& mask,
                    Causality causality, std::optional<double> scale, bool allows_tf32) {
  for (const auto& [name, array] : {std::pair("query", &query), std::pair("key", &key), std::pair("value", &value)}) {
    check_floats("attention", name, *array);
    check_same_device("attention", query, *array);
  }
  if (mask) check_same_device("attention", query, *mask);
  if (scale && !std::isfinite(*scale)) fail<ArgumentError>("attention: the scale is {}", *scale);
  const Dims leading = checked_leading_axes(query, key, value);
  const Dims items(std::span(leading.begin(), std::max<std::size_t>(leading.size(), 1) - 1));
  const Dims shape = stacked(leading, {rows_of(query), columns_of(value)});
  const DType dtype = promote(promote(query.dtype(), key.dtype()), value.dtype());

  const EngineGuard guard(engine_of(query));
  const std::optional<Array> own_mask =
      mask ? std::optional(checked_mask(*mask, stacked(leading, {rows_of(query), rows_of(key)}), items)) : std::nullopt;
  if (checked_size(shape) == 0 || rows_of(key) == 0) return zeros(shape, dtype, query.device());
  if (columns_of(query) == 0) throw ShapeError("attention: the query and the key have a width of 0");

  const std::int64_t diagonal = causality == Causality::LowerRight ? rows_of(key) - rows_of(query) : 0;
  const bool hides_keys = causality != Causality::None && diagonal < rows_of(key) - 1;
  const Array result =
      attended({as_batch(query.cast(dtype), items), as_batch(key.cast(dtype), items),
                as_batch(value.cast(dtype), items), own_mask, hides_keys ? std::optional(diagonal) : std::nullopt,
                scale.value_or(1 / std::sqrt(columns_of(query))), allows_tf32});
  return as_result(in_shape(result, shape));
}

}  // namespace curium
