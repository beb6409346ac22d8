// The ways to compute attention.
#pragma once

#include <optional>

#include "array/tape.hpp"
#include "curium/array.hpp"
#include "support/integers.hpp"

namespace curium::detail {

/// Arrays of [batch, heads, length, width] in one type, none of them empty.
struct AttentionOperands {
  Array query;
  Array key;
  Array value;
  std::optional<Array> mask;             ///< of [batch, heads, queries, keys], where any length may be 1
  std::optional<std::int64_t> diagonal;  ///< query `i` sees the keys up to `i + diagonal`
  double scale;
  bool allows_tf32;

  std::int64_t keys() const { return key.shape()[2]; }
  double scores() const { return static_cast<double>(product({query.shape().begin(), 3})) * keys(); }
};

struct AttentionResult {
  Array stored;                                    ///< a new array
  bool has_heads_inside = false;                   ///< its axes are [batch, length, heads, width]
  std::optional<Array> statistics = std::nullopt;  ///< that a fused backward pass needs
};

// Cotangents are of the query, key, value and mask. Only `own_attention` takes keys with fewer heads than the queries.

/// Whether the library's forward pass is worth the time that a plan takes to make.
bool suits_library(const AttentionOperands& operands);

// These three give nothing where the device has no kernel for the job. No operand is taped.

std::optional<AttentionResult> own_attention(const AttentionOperands& operands, bool needs_pullback);
std::optional<AttentionResult> library_attention(const AttentionOperands& operands, bool needs_pullback);
/// `cotangent` has the axes of the stored result.
std::optional<Cotangents> fused_cotangents(const AttentionOperands& operands, const AttentionResult& result,
                                           const Array& cotangent);

/// Of ordinary operations, on a bounded tile of the scores at a time.
Array tiled_attention(const AttentionOperands& operands);
Cotangents tiled_cotangents(const AttentionOperands& operands, const Array& cotangent, bool wants_mask);

}  // namespace curium::detail
