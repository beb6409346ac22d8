#include <limits>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "device/caller.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/nn/attending.hpp"
#include "ops/nn/operands.hpp"
#include "ops/shape/composing.hpp"

namespace curium::detail {

namespace {

constexpr double hidden_score = -std::numeric_limits<double>::infinity();
constexpr std::size_t query_axis = 2;

/// Some of the queries, with the keys that any of them sees.
class ScoreTile {
 public:
  explicit ScoreTile(const AttentionOperands& operands)
      : operands_(operands),
        seen_(std::clamp<std::int64_t>(rows_of(operands.query) + operands.diagonal.value_or(operands.keys()), 1,
                                       operands.keys())),
        key_(take_rows(operands.key, 0, seen_)),
        value_(take_rows(operands.value, 0, seen_)) {}

  Array output() const { return product_of(shares(), value_); }

  Cotangents cotangents(const Array& g, bool wants_mask) const {
    const Array p = shares();
    const Array of_shares = product_of(g, transposed(value_));
    const Array of_scores =
        times_partial(p, of_shares - sum(times_partial(p, of_shares), {.axes = {-1}, .keepdims = true}));
    Cotangents parts{product_of(of_scores, key_) * operands_.scale,
                     for_all_keys(product_of(transposed(of_scores), operands_.query) * operands_.scale, 2),
                     for_all_keys(product_of(transposed(p), g), 2), std::nullopt};
    if (!wants_mask || !operands_.mask) return parts;
    Array of_mask = for_all_keys(of_scores, 3);
    for (std::int64_t axis = 0; axis < 4; ++axis) {
      if (operands_.mask->shape()[axis] < of_mask.shape()[axis])
        of_mask = sum(of_mask, {.axes = {axis}, .keepdims = true});
    }
    parts.back() = of_mask;
    return parts;
  }

 private:
  Array product_of(const Array& a, const Array& b) const {
    return linalg::matmul(a, b, precision_for(operands_.allows_tf32));
  }

  Array for_all_keys(const Array& part, std::size_t axis) const {
    const Dims none = Dims::filled(part.rank(), 0);
    Dims after = none;
    after[axis] = operands_.keys() - seen_;
    return after == none ? part : pad(part, none, after);
  }

  Array scores() const {
    Array all = product_of(operands_.query, transposed(key_)) * operands_.scale;
    if (operands_.mask) {
      const Array mask = take_columns(*operands_.mask, 0, std::min(seen_, columns_of(*operands_.mask)));
      all = mask.dtype() == DType::Bit ? where(mask, all, hidden_score)
                                       : where(is_neg_inf(mask), hidden_score, all + mask.cast(all.dtype()));
    }
    return operands_.diagonal ? where(heights_in(all) <= *operands_.diagonal, all, hidden_score) : all;
  }

  /// A softmax that gives zeros for a query which sees no key.
  Array shares() const {
    const Array all = scores();
    const Array top = untaped([&] { return max(all, {.axes = {-1}, .keepdims = true}); });
    const Array weights = exp(all - where(is_neg_inf(top), 0, top));
    const Array total = sum(weights, {.axes = {-1}, .keepdims = true});
    return weights * reciprocal(where(total == 0, 1, total));
  }

  const AttentionOperands& operands_;
  std::int64_t seen_;
  Array key_;
  Array value_;
};

using TileWork = std::function<Cotangents(const AttentionOperands& tile, const std::optional<Array>& cotangent)>;

/// Halves the batch, the heads or the queries until the scores fit a tile. The work gives arrays in the shapes of the
/// query's rows, and perhaps of the key, the value and the mask. Those that both halves share are added.
Cotangents in_tiles(const AttentionOperands& whole, const std::optional<Array>& cotangent, const TileWork& work) {
  const Dims& shape = whole.query.shape();
  if (whole.scores() <= static_cast<double>(std::max(tile_size(engine_of(whole.query)), whole.keys())))
    return work(whole, cotangent);

  before_blocking();
  const std::size_t axis = std::ranges::find_if(shape, [](std::int64_t length) { return length > 1; }) - shape.begin();
  const std::array is_split{true, axis != query_axis, axis != query_axis, whole.mask && whole.mask->shape()[axis] > 1};
  const auto half = [&](std::int64_t begin, std::int64_t end) {
    const std::vector<Index> indices = along_axis(axis, Range{.first = begin, .last = end - 1});
    AttentionOperands part = whole;
    part.query = whole.query[indices];
    if (is_split[1]) part.key = whole.key[indices];
    if (is_split[2]) part.value = whole.value[indices];
    if (is_split[3] && whole.mask) part.mask = (*whole.mask)[indices];
    if (axis == query_axis && part.diagonal) *part.diagonal += begin;
    Cotangents results = in_tiles(part, cotangent ? std::optional((*cotangent)[indices]) : std::nullopt, work);
    start_now(results);
    return results;
  };
  Cotangents results = half(0, shape[axis] / 2);
  const Cotangents others = half(shape[axis] / 2, shape[axis]);
  for (std::size_t index = 0; index < results.size(); ++index) {
    std::optional<Array>& own = results[index];
    const std::optional<Array>& other = others[index];
    if (own && other)
      own = is_split.at(index) ? concatenate({*own, *other}, static_cast<std::int64_t>(axis)) : *own + *other;
  }
  return results;
}

/// TF32 holds every number of a half type.
AttentionOperands in_wide_type(AttentionOperands operands) {
  operands.allows_tf32 |= is_half(operands.query.dtype());
  for (Array* array : {&operands.query, &operands.key, &operands.value}) *array = widened(*array);
  return operands;
}

}  // namespace

Array tiled_attention(const AttentionOperands& operands) {
  const TileWork work = [](const AttentionOperands& tile, const auto& /*cotangent*/) {
    return Cotangents{ScoreTile(tile).output()};
  };
  const Cotangents results = in_tiles(in_wide_type(operands), std::nullopt, work);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every tile gives one
  return results.front().value().cast(operands.query.dtype());
}

Cotangents tiled_cotangents(const AttentionOperands& operands, const Array& cotangent, bool wants_mask) {
  return in_tiles(in_wide_type(operands), widened(cotangent), [&](const AttentionOperands& tile, const auto& g) {
    return ScoreTile(tile).cotangents(g.value(), wants_mask);
  });
}

}  // namespace curium::detail
