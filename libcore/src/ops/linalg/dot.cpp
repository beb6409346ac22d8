// Numo's rules for `dot`, and the choice between BLAS and a fused multiply and sum.

#include "curium/dot.hpp"

#include <algorithm>
#include <string_view>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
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
  const DType wide = is_integer(dtype) ? dtype : promote(dtype, DType::SFloat);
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

Array product_of(std::string_view operation, const Array& a, const Array& b, Precision precision,
                 bool broadcasts_summed_axis) {
  check_same_device(operation, a, b);
  const DType dtype = promote(a.dtype(), b.dtype());
  if (dtype == DType::Bit) {
    fail<TypeError>("{} is not defined for Bit; cast one operand to a type of numbers", operation);
  }

  // A half type would round, or overflow on, the other operand's integers.
  if (is_half(dtype) && !(holds(dtype, a.dtype()) && holds(dtype, b.dtype())))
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
  const bool is_better_fused = is_integer(dtype) && !suits_tiles(engine_of(a), m, n, checked_size(shape));
  if (is_better_fused || is_thin || std::max({m, n, k}) > max_blas_length) {
    return multiply_and_sum(left, right, dtype, shape, b.rank() >= 2);
  }
  return matrix_product(left, right, dtype, batch, shape, precision);
}

}  // namespace

Array dot(const Array& a, const Array& b, Precision precision) { return product_of("dot", a, b, precision, true); }

Array linalg::matmul(const Array& a, const Array& b, Precision precision) {
  if (a.rank() == 0 || b.rank() == 0) {
    fail<ShapeError>("matmul: each operand needs an axis, but the shapes are {} and {}", a.shape(), b.shape());
  }
  return product_of("matmul", a, b, precision, false);
}

}  // namespace curium
