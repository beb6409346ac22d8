// Turns strided, broadcast stacks of matrices into as few BLAS calls as it can, with as few copies.
// Every choice follows from the callers' views, never from what happens to be stored, so results repeat.

#include "ops/linalg/matrix_product.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "array/call.hpp"
#include "curium/arranging.hpp"
#include "device/blas.hpp"
#include "device/caller.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/matrices.hpp"
#include "runtime/engine.hpp"
#include "support/digest.hpp"

namespace curium::detail {
namespace {

/// More calls than this count as blocking, however small each is.
constexpr std::int64_t many_calls = 16;

/// The leading dimension, if BLAS can walk `lines` lines of `length` elements at these strides.
std::optional<std::int64_t> leading_dimension(std::int64_t lines, std::int64_t line_stride, std::int64_t length,
                                              std::int64_t stride) {
  const std::int64_t leading = lines == 1 ? length : line_stride;
  if ((length > 1 && stride != 1) || leading < length || leading > max_blas_length) return std::nullopt;
  return leading;
}

/// How BLAS would take a layout's last two axes, if it can take the layout. The address is left null.
std::optional<BlasMatrices> blas_form(const Layout& layout) {
  const auto& [shape, strides, offset] = layout;
  const std::size_t row = layout.rank() - 2;
  const std::size_t column = row + 1;
  for (std::size_t axis = 0; axis < row; ++axis) {
    if (shape[axis] > 1 && strides[axis] < 0) return std::nullopt;
  }
  if (const auto leading = leading_dimension(shape[row], strides[row], shape[column], strides[column])) {
    return BlasMatrices{nullptr, *leading, false};
  }
  if (const auto leading = leading_dimension(shape[column], strides[column], shape[row], strides[row])) {
    return BlasMatrices{nullptr, *leading, true};
  }
  return std::nullopt;
}

/// An axis of the batch, with its stride in each operand and in the result.
struct BatchAxis {
  std::int64_t length = 1;
  std::int64_t a = 0;
  std::int64_t b = 0;
  std::int64_t c = 0;
};

/// The axes that are longer than 1, from the innermost, with those merged that can be walked as one.
std::vector<BatchAxis> batch_axes(const Dims& batch, const BlasOperand& a, const BlasOperand& b,
                                  std::int64_t matrix_size) {
  std::vector<BatchAxis> axes;
  const auto continues = [&](const BatchAxis& outer) {
    return !axes.empty() && outer.a == axes.back().a * axes.back().length &&
           outer.b == axes.back().b * axes.back().length;
  };
  std::int64_t result_stride = matrix_size;
  for (std::size_t axis = batch.size(); axis-- > 0; result_stride *= batch[axis]) {
    const BatchAxis next{batch[axis], a.strides[axis], b.strides[axis], result_stride};
    if (next.length == 1) continue;
    if (continues(next)) {
      axes.back().length *= next.length;
    } else {
      axes.push_back(next);
    }
  }
  return axes;
}

/// Matrices that lie one below another and meet the same `b` are one tall matrix, which is faster.
void absorb_into_rows(Gemm& product, std::vector<BatchAxis>& axes) {
  if (axes.empty() || product.a.is_transposed) return;
  const BatchAxis inner = axes.front();
  if (inner.b != 0 || inner.a != product.m * product.a.leading || product.m * inner.length > max_blas_length) return;
  product.m *= inner.length;
  axes.erase(axes.begin());
}

/// Leaves the longest axis to BLAS, as its strided batch.
void absorb_into_batch(Gemm& product, std::vector<BatchAxis>& axes) {
  if (axes.empty()) return;
  const auto longest = std::ranges::max_element(axes, {}, &BatchAxis::length);
  product.count = longest->length;
  product.a.stride = longest->a;
  product.b.stride = longest->b;
  product.c.stride = longest->c;
  axes.erase(longest);
}

/// A widening product is the vendor's library's, even of integers.
Blas& blas_for(Backend& backend, DType dtype, DType result_type) {
  return backend.blas(dtype == result_type ? dtype : DType::SFloat);
}

/// A library call takes the host about as long as copying this many launches' worth of points takes a GPU.
constexpr std::int64_t launches_per_library_call = 8;

/// Whether a GPU had better copy the operands, so that their batch axes become one, than make a call for each point of
/// `axes`.
bool is_worth_one_batch(const Engine& engine, const Gemm& product, const std::vector<BatchAxis>& axes) {
  const std::int64_t points_per_call = product.count * product.k * (product.m + product.n);
  return !axes.empty() && engine.capabilities.is_asynchronous &&
         points_per_call <= launches_per_library_call * engine.capabilities.points_per_launch;
}

Array with_one_batch_axis(const Array& array, const BlasOperand& operand, const Dims& batch) {
  if (batch_axes(batch, operand, operand, 1).size() <= 1) return array;
  return broadcast_to(array, stacked(batch, {rows_of(array), columns_of(array)})).copy();
}

/// The primitive that runs the product at each point of the axes. `product` has no addresses.
Primitive gemm_primitive(const Gemm& product, std::vector<BatchAxis> axes) {
  const auto run = [product, axes = std::move(axes)](Invocation& call) {
    std::int64_t count = 1;
    for (const BatchAxis& axis : axes) count *= axis.length;
    if (count > many_calls) before_blocking();

    const std::array<BufferRef, 3> firsts{call.input(0), call.input(1), call.output()};
    for (std::int64_t number = 0; number < count; ++number) {
      auto [a, b, c] = firsts;
      std::int64_t rest = number;
      for (const BatchAxis& axis : axes) {
        const std::int64_t index = rest % axis.length;
        rest /= axis.length;
        a.offset += bytes_of(index * axis.a, product.dtype);
        b.offset += bytes_of(index * axis.b, product.dtype);
        c.offset += bytes_of(index * axis.c, product.result_type);
      }
      call.submit({reads(a), reads(b), writes(c)}, [bound = product](CallContext& context) mutable {
        bound.a.data = context.at(0);
        bound.b.data = context.at(1);
        bound.c.data = context.at(2);
        blas_for(context.backend, bound.dtype, bound.result_type).gemm(bound);
      });
    }
  };
  return {"gemm", run, digest_of(product.m, product.n, product.k, product.allows_tf32)};
}

}  // namespace

BlasOperand::BlasOperand(const Array& array, DType dtype, const Dims& batch) : view(node_view_as(array, dtype)) {
  const std::optional<BlasMatrices> own_form = blas_form(view.layout);
  if (!own_form) view = copy_of(view);
  form = own_form.value_or(BlasMatrices{nullptr, array.shape().back()});

  Dims shape = batch;
  shape.push_back(array.shape()[array.rank() - 2]);
  shape.push_back(array.shape().back());
  strides = view.layout.broadcast_to(shape).strides;
}

Array matrix_product(const Array& a, const Array& b, ProductTypes types, const Dims& batch, const Dims& shape,
                     Precision precision) {
  if (is_taped(a) || is_taped(b)) {
    const Array value = untaped([&] { return matrix_product(a, b, types, batch, shape, precision); });
    return record_product(value, a, b, batch, precision);
  }
  Engine& engine = engine_of(a);
  const DType working =
      blas_for(engine.backend(), types.factors, types.result).working_type(types.factors);  // or the library is missing
  const DType result = types.result == types.factors ? working : types.result;
  const BlasOperand left(a.cast(types.factors), working, batch);
  const BlasOperand right(b.cast(types.factors), working, batch);

  const std::int64_t m = rows_of(a);
  const std::int64_t n = columns_of(b);
  Gemm product{working, m, n, columns_of(a), 1, left.form, right.form, {nullptr, n}, precision == Precision::TF32,
               result};
  std::vector<BatchAxis> axes = batch_axes(batch, left, right, m * n);
  absorb_into_rows(product, axes);
  absorb_into_batch(product, axes);
  // Copies would undo the layout that Int8 needs.
  if (is_worth_one_batch(engine, product, axes) && (types.result == types.factors || is_float(result)))
    return matrix_product(with_one_batch_axis(a, left, batch), with_one_batch_axis(b, right, batch), types, batch,
                          shape, precision);
  return call(gemm_primitive(product, std::move(axes)), {left.view, right.view}, {result, shape}).cast(types.result);
}

}  // namespace curium::detail
