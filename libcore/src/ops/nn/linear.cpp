#include "array/call.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "curium/nn.hpp"
#include "curium/reductions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/matrix_product.hpp"
#include "ops/nn/operands.hpp"
#include "ops/shape/composing.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// The elements of a half type in 16 bytes.
constexpr std::int64_t row_multiple = 8;

/// Nothing for half types that are not aligned, where cuBLASLt would round the product before it adds the bias.
std::optional<Array> biased_gemm(const Array& a, const Array& b, const Array& bias, const Dims& shape,
                                 bool allows_tf32) {
  const DType dtype = a.dtype();
  engine_of(a).backend().blas(dtype);  // or the library is missing
  const BlasOperand left(a, dtype);
  const BlasOperand right(b, dtype);
  const std::int64_t counts = rows_of(b) | columns_of(b) | left.form.leading | right.form.leading |
                              left.view.layout.offset | right.view.layout.offset;
  if (is_half(dtype) && counts % row_multiple != 0) return std::nullopt;
  const Gemm product{
      dtype, rows_of(a), columns_of(b), columns_of(a), 1, left.form, right.form, {nullptr, columns_of(b)}, allows_tf32};
  const auto run = [product](Invocation& call) {
    call.submit({reads(call.input(0)), reads(call.input(1)), reads(call.input(2)), writes(call.output())},
                [bound = product](CallContext& context) mutable {
                  bound.a.data = context.at(0);
                  bound.b.data = context.at(1);
                  bound.bias = context.at(2);
                  bound.c.data = context.at(3);
                  context.backend.blas(bound.dtype).gemm(bound);
                });
  };
  // The library's kernels want the bias aligned.
  const NodeView biases = dense(bias);
  return call({"gemm", run, digest_of(allows_tf32)},
              {left.view, right.view, biases.layout.offset == 0 ? biases : copy_of(biases)}, {dtype, shape});
}

Array untaped_affine(const Array& a, const Array& b, const std::optional<Array>& bias, const Dims& shape,
                     bool allows_tf32) {
  const Dims lengths{rows_of(a), columns_of(a), columns_of(b)};
  const bool suits_blas = std::ranges::min(lengths) > 0 && std::ranges::max(lengths) <= max_blas_length;
  if (suits_blas && !bias) return matrix_product(a, b, {a.dtype(), a.dtype()}, {}, shape, precision_for(allows_tf32));
  if (suits_blas && bias && a.dtype() != DType::DFloat && engine_of(a).capabilities.has_biased_gemm) {
    if (std::optional<Array> result = biased_gemm(a, b, *bias, shape, allows_tf32)) return *result;
  }
  const Array products = in_shape(dot_as(a, b, wide_type(a.dtype()), allows_tf32), shape);
  return (bias ? products + widened(*bias) : products.copy()).cast(a.dtype());
}

/// `a b + bias` for two matrices, all of one type. The result has the elements of that matrix in `shape`.
Array affine(const Array& a, const Array& b, const std::optional<Array>& bias, const Dims& shape, bool allows_tf32) {
  const EngineGuard guard(engine_of(a));
  Array value = untaped([&] { return untaped_affine(a, b, bias, shape, allows_tf32); });
  const std::array<Operand, 3> inputs{a, b, or_constant(bias)};
  if (!is_any_taped(inputs)) return value;

  Pullback pullback = [allows_tf32, left = Saved(a), right = Saved(b)](const Array& cotangent,
                                                                       const std::vector<bool>& wanted) {
    const auto product_of = [&](const Array& x, const Array& y) {
      return affine(x, y, std::nullopt, {rows_of(x), columns_of(y)}, allows_tf32);
    };
    const Array g = in_shape(cotangent, {rows_of(*left), columns_of(*right)});
    store_for_reuse(g);
    Cotangents cotangents(3);
    if (wanted[0]) cotangents[0] = product_of(g, transposed(*right));
    // It lies in memory as the weight does.
    if (wanted[1])
      cotangents[1] =
          (*right).is_contiguous() ? product_of(transposed(*left), g) : transposed(product_of(transposed(g), *left));
    if (wanted[2]) cotangents[2] = sum(widened(g), {.axes = {0}});
    start_now(std::span(cotangents).subspan(1));
    return cotangents;
  };
  return record_result(value, inputs, [&](const Array& /*result*/) { return pullback; });
}

/// Tensor cores take several times as long on rows that are not aligned, such as those of GPT-2's 50,257 logits.
bool is_worth_padding(const Array& rows, const Array& weight) {
  constexpr std::int64_t least_length = 256;
  return is_half(rows.dtype()) && engine_of(rows).capabilities.prefers_aligned_rows &&
         (rows_of(weight) % row_multiple != 0 || columns_of(weight) % row_multiple != 0) &&
         std::min({rows_of(rows), rows_of(weight), columns_of(weight)}) >= least_length;
}

/// `pad` would first fill all of the result.
Array padded_to(Array array, const Dims& shape) {
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Dims missing = array.shape();
    missing[axis] = shape[axis] - missing[axis];
    if (missing[axis] > 0)
      array = concatenate({array, zeros(missing, array.dtype(), array.device())}, static_cast<std::int64_t>(axis));
  }
  return array;
}

Array padded_linear(const Array& rows, const Array& weight, const std::optional<Array>& bias, const Dims& shape) {
  const std::int64_t count = rows_of(rows);
  const std::int64_t outputs = round_up(rows_of(weight), row_multiple);
  const std::int64_t inputs = round_up(columns_of(weight), row_multiple);
  const Array whole = affine(padded_to(rows, {count, inputs}), transposed(padded_to(weight, {outputs, inputs})),
                             bias ? std::optional(padded_to(*bias, {outputs})) : std::nullopt, {count, outputs}, false);
  Array value = untaped([&] { return reshaped_copy(take_columns(whole, 0, shape.back()), shape); });
  if (!is_taped(whole)) return value;
  return record(value, whole, [count, outputs](const Array& cotangent) {
    return padded_to(in_shape(cotangent, {count, columns_of(cotangent)}), {count, outputs});
  });
}

}  // namespace

Array nn::linear(const Array& input, const Array& weight, const std::optional<Array>& bias, bool allows_tf32) {
  check_floats("linear", "input", input);
  check_floats("linear", "weight", weight);
  check_same_device("linear", input, weight);
  if (weight.rank() != 2 || input.rank() == 0 || columns_of(input) != columns_of(weight))
    fail<ShapeError>("linear: an input of shape {} does not fit a weight of shape {}; they are [..., in] and [out, in]",
                     input.shape(), weight.shape());
  check_parameter("linear", "bias", bias, {rows_of(weight)}, input);
  Dims shape = input.shape();
  shape.back() = rows_of(weight);
  checked_size(shape);

  const EngineGuard guard(engine_of(input));
  const DType dtype = promote(input.dtype(), weight.dtype());
  const Array rows = in_shape(input.cast(dtype), {product({shape.begin(), shape.size() - 1}), columns_of(input)});
  const std::optional<Array> biases = bias ? std::optional(bias->cast(dtype)) : std::nullopt;
  if (is_worth_padding(rows, weight)) return padded_linear(rows, weight.cast(dtype), biases, shape);
  return affine(rows, transposed(weight.cast(dtype)), biases, shape, allows_tf32);
}

}  // namespace curium
