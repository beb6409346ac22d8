// Numo's rules for `dot`, and the choice between BLAS and a fused multiply and sum.

#include "curium/dot.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "curium/linalg.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "device/blas.hpp"
#include "graph/engine_guard.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/matrix_product.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// Puts a value before the last `trailing` ones.
void insert_before(Dims& dims, std::size_t trailing, std::int64_t value) {
  dims.push_back(value);
  std::rotate(dims.end() - 1 - trailing, dims.end() - 1, dims.end());
}

/// A vector is a row on the left and a column on the right.
Array as_left_matrices(const Array& a) { return a.rank() >= 2 ? a : with_axis(flatten(a), 1); }
Array as_right_matrices(const Array& b) { return b.rank() >= 2 ? b : with_axis(flatten(b), 0); }

/// The product as an expression, which stores no term and fuses with what makes its operands.
/// The last axis of `shape` is the columns of `b`, if the result `has_columns`.
Array multiply_and_sum(const Array& a, const Array& b, DType dtype, Dims shape, bool has_columns) {
  const DType wide = is_integer(dtype) ? dtype : wide_type(dtype);
  const Array terms = with_axis(a.cast(dtype).cast(wide), 0) * with_axis(b.cast(dtype).cast(wide), 2);
  const std::int64_t count = terms.shape()[terms.rank() - 2];
  if (count == 1) return reshape(terms, shape).copy().cast(dtype);
  insert_before(shape, has_columns ? 1 : 0, count);
  return sum(reshape(terms, shape), {.axes = {has_columns ? -2 : -1}}).cast(dtype);
}

/// A GPU multiplies integers in tiles, which pays once they are mostly full and enough to keep it busy.
bool suits_tiles(const Engine& engine, std::int64_t m, std::int64_t n, std::int64_t result_size) {
  return engine.capabilities.has_integer_gemm && std::min(m, n) >= 32 && result_size >= (1 << 17);
}

/// Dense rows, padded with zeros to whole vectors of 16 bytes, and to a multiple of so many rows.
Array aligned_rows(const Array& matrices, std::int64_t row_multiple) {
  constexpr std::int64_t alignment = 16;
  const Dims none = Dims::filled(matrices.rank(), 0);
  Dims after = none;
  after[after.size() - 2] = round_up(rows_of(matrices), row_multiple) - rows_of(matrices);
  after.back() = round_up(columns_of(matrices), alignment) - columns_of(matrices);
  if (after != none) return pad(matrices, none, after);
  const bool is_aligned = matrices.is_contiguous() && matrices.impl().layout.offset % alignment == 0;
  return is_aligned ? matrices : matrices.copy();
}

/// On tensor cores. No sum overflows, so it does not matter whether they would wrap or saturate.
constexpr std::int64_t most_int8_terms = (1 << 17) - 1;

Array int8_product(const Array& left, const Array& right, const Dims& batch, const Dims& shape) {
  const Array columns = transposed(aligned_rows(transposed(right), 4));
  const Array padded = matrix_product(aligned_rows(left, 1), columns, {DType::Int8, DType::Int32}, batch,
                                      stacked(batch, {rows_of(left), columns_of(columns)}), Precision::Full);
  return padded.shape() == shape ? padded : reshaped_copy(take_columns(padded, 0, columns_of(right)), shape);
}

/// The factors are converted to `sum_type`, if it is given.
Array product_of(std::string_view operation, const Array& a, const Array& b, Precision precision,
                 bool broadcasts_summed_axis, std::optional<DType> sum_type = std::nullopt) {
  check_same_device(operation, a, b);
  const DType dtype = sum_type.value_or(promote(a.dtype(), b.dtype()));
  if (dtype == DType::Bit) {
    fail<TypeError>("{} is not defined for Bit; cast one operand to a type of numbers", operation);
  }

  // A half type would round, or overflow on, the other operand's integers.
  if (!sum_type && is_half(dtype) && !(holds(dtype, a.dtype()) && holds(dtype, b.dtype())))
    return product_of(operation, a.cast(DType::SFloat), b, precision, broadcasts_summed_axis).cast(dtype);

  const Array left = as_left_matrices(a);
  const Array right = as_right_matrices(b);
  const std::int64_t m = left.shape()[left.rank() - 2];
  const std::int64_t k = left.shape().back();
  const std::int64_t right_k = right.shape()[right.rank() - 2];
  const std::int64_t n = right.shape().back();
  if (k != right_k && !(broadcasts_summed_axis && (k == 1 || right_k == 1))) {
    fail<ShapeError>("{}: shapes {} and {} do not align ({} != {})", operation, a.shape(), b.shape(), k, right_k);
  }
  const Dims batch = broadcast_batches(operation, a, b);
  Dims shape = batch;
  if (a.rank() >= 2) shape.push_back(m);
  if (b.rank() >= 2) shape.push_back(n);
  if (checked_size(shape) == 0 || k == 0 || right_k == 0) return zeros(shape, dtype, a.device());

  // Inner and outer products read each element once either way, so fusing them saves passes.
  const bool is_thin = (m == 1 && n == 1) || k == 1 || right_k == 1;
  const EngineGuard guard(engine_of(a));
  const bool suits_blas = !is_thin && std::max({m, n, k}) <= max_blas_length;
  if (suits_blas && a.dtype() == b.dtype() && engine_of(a).capabilities.has_widening_gemm) {
    if (is_half(a.dtype()) && dtype == DType::SFloat)
      return matrix_product(left, right, {a.dtype(), dtype}, batch, shape, precision);
    if (a.dtype() == DType::Int8 && dtype == DType::Int32 && k <= most_int8_terms && std::min(m, n) > 1)
      return int8_product(left, right, batch, shape);
  }
  if (!suits_blas || (is_integer(dtype) && !suits_tiles(engine_of(a), m, n, checked_size(shape))))
    return multiply_and_sum(left, right, dtype, shape, b.rank() >= 2);
  return matrix_product(left, right, {dtype, dtype}, batch, shape, precision);
}

}  // namespace

Array dot(const Array& a, const Array& b, Precision precision) { return product_of("dot", a, b, precision, true); }

Array dot_as(const Array& a, const Array& b, DType dtype, bool allows_tf32) {
  return product_of("dot", a, b, allows_tf32 ? Precision::TF32 : Precision::Full, true, dtype);
}

Array linalg::matmul(const Array& a, const Array& b, Precision precision) {
  if (a.rank() == 0 || b.rank() == 0) {
    fail<ShapeError>("matmul: each operand needs an axis, but the shapes are {} and {}", a.shape(), b.shape());
  }
  return product_of("matmul", a, b, precision, false);
}

}  // namespace curium
