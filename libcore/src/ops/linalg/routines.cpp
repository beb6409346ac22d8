#include "ops/linalg/routines.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "array/call.hpp"
#include "device/lapack.hpp"
#include "graph/plan.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/matrix_product.hpp"
#include "runtime/engine.hpp"
#include "support/digest.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium::detail::lapack {
namespace {

/// Its rows are LAPACK's columns.
Output column_major(DType dtype, const Dims& batch, std::int64_t rows, std::int64_t columns) {
  const Dims shape = stacked(batch, {columns, rows});
  checked_size(shape);
  return {dtype, shape, spare_elements(dtype, rows)};
}

Matrices matrices_at(std::byte* data, const Output& output) {
  const std::span<const std::int64_t> shape(output.shape);
  return {output.dtype, data, static_cast<int>(shape.back()), static_cast<int>(shape[shape.size() - 2]),
          product(shape.first(shape.size() - 2))};
}

/// A routine that overwrites a stack of matrices. Its command's buffers are that stack, the outputs and the inputs.
struct Routine {
  std::string_view name;
  std::vector<Output> outputs;
  std::vector<NodeView> inputs = {};
  std::int64_t steps = 1;      ///< how often it is called, for one that does not take the whole stack
  std::uint64_t settings = 0;  ///< as a Primitive's
};

struct Step {
  Lapack& lapack;
  CallContext& context;
  Matrices a;
  std::int64_t index;
};

/// Gives the overwritten copy of `a`, and then the other outputs. If `a` is empty, their elements are not set.
std::vector<Array> run(Routine routine, const Array& a, DType dtype, const std::function<void(const Step&)>& issue) {
  const Output stack = column_major(dtype, batch_of(a), rows_of(a), columns_of(a));
  routine.outputs.insert(routine.outputs.begin(), stack);
  routine.inputs.insert(routine.inputs.begin(), node_view_as(transposed(a), dtype));
  if (a.size() > 0) engine_of(a).backend().lapack();  // which is opened before any work is done

  const auto run_steps = [=, output_count = routine.outputs.size(), steps = routine.steps](Invocation& call) {
    if (product(stack.shape) == 0) return;
    Plan(call.operand(0)).write(call.output(), Layout::contiguous(stack.shape));
    BufferUses buffers;
    for (std::size_t index = 0; index < output_count; ++index) buffers.push_back(writes(call.output(index)));
    for (std::size_t index = 1; index < call.operand_count(); ++index) buffers.push_back(reads(call.input(index)));
    for (std::int64_t index = 0; index < steps; ++index) {
      call.submit(buffers, [=](CallContext& context) {
        issue({context.backend.lapack(), context, matrices_at(context.at(0), stack), index});
      });
    }
  };
  std::vector<Array> results = call_now({routine.name, run_steps, routine.settings, /*is_capturable=*/false},
                                        engine_of(a), routine.inputs, routine.outputs);
  results.front() = transposed(results.front());
  return results;
}

Factored factored(const std::vector<Array>& results) { return {results[0], results[1]}; }

}  // namespace

Factored getrf(const Array& a, DType dtype) {
  const Output pivots{DType::Int32, stacked(batch_of(a), {std::min(rows_of(a), columns_of(a))})};
  return factored(run({"getrf", {pivots}}, a, dtype,
                      [](const Step& s) { s.lapack.getrf(s.a, s.context.at<std::int32_t>(1), s.context.workspace); }));
}

Factored potrf(const Array& a, DType dtype) {
  return factored(run({"potrf", {{DType::Int32, batch_of(a)}}}, a, dtype,
                      [](const Step& s) { s.lapack.potrf(s.a, s.context.at<std::int32_t>(1), s.context.workspace); }));
}

Factored sytrf(const Array& a, bool hermitian) {
  return factored(run({"sytrf", {{DType::Int32, {rows_of(a)}}}, {}, 1, digest_of(hermitian)}, a, a.dtype(),
                      [hermitian](const Step& s) {
                        s.lapack.sytrf(hermitian, s.a, s.context.at<std::int32_t>(1), s.context.workspace);
                      }));
}

Factored geqrf(const Array& a, DType dtype) {
  return factored(run({"geqrf", {{dtype, {std::min(rows_of(a), columns_of(a))}}}}, a, dtype,
                      [](const Step& s) { s.lapack.geqrf(s.a, s.context.at(1), s.context.workspace); }));
}

Array getrs(const Array& lu, const Array& pivots, const Array& b, linalg::Transform transform) {
  const std::int64_t count = product(batch_of(lu));
  const std::int64_t side_count = product(batch_of(b));
  // To one matrix, a stack of right sides is one wide right side.
  const bool is_wide = count == 1 && b.size() <= max_blas_length;
  const Routine routine{"getrs",
                        {},
                        {dense(transposed(lu)), dense(pivots)},
                        is_wide || count == 0 ? 1 : side_count / count,
                        digest_of(transform)};
  return run(routine, b, lu.dtype(),
             [=](const Step& s) {
               Matrices sides = s.a[s.index * count];
               sides.count = count;
               if (is_wide) sides.columns *= static_cast<int>(side_count);
               s.lapack.getrs(transform, {s.a.dtype, s.context.at(1), s.a.rows, s.a.rows, count},
                              s.context.at<std::int32_t>(2), sides, s.context.workspace);
             })
      .front();
}

Array trsm(const Array& a, linalg::Triangle triangle, const Array& b, DType dtype) {
  if (b.size() == 0) return b.cast(dtype);
  const BlasOperand matrix(a, dtype);
  return run({"trsm", {}, {matrix.view}, 1, digest_of(triangle)}, b, dtype,
             [triangle, form = matrix.form](const Step& s) {
               s.lapack.trsm(triangle, {s.context.at(1), form.leading, form.is_transposed}, s.a, s.context.workspace);
             })
      .front();
}

Array orgqr(const Array& reflectors, const Array& scales) {
  const auto count = static_cast<int>(scales.size());
  return run({"orgqr", {}, {dense(scales)}}, reflectors, reflectors.dtype(),
             [count](const Step& s) { s.lapack.orgqr(s.a, count, s.context.at(1), s.context.workspace); })
      .front();
}

Decomposed gesvd(const Array& a, DType dtype, std::int64_t left_count, std::int64_t right_count,
                 linalg::SvdDriver driver) {
  const Dims batch = batch_of(a);
  const std::int64_t n = columns_of(a);
  const Output u = column_major(dtype, batch, rows_of(a), left_count);
  const Output vt = column_major(dtype, batch, right_count, n);
  const Routine routine{"gesvd",
                        {{real_type(dtype), stacked(batch, {n})}, u, vt, {DType::Int32, batch}},
                        {},
                        product(batch),
                        digest_of(driver)};
  const std::vector<Array> results = run(routine, a, dtype, [=](const Step& s) {
    s.lapack.gesvd(driver, s.a[s.index], s.context.at(1) + bytes_of(s.index * n, real_type(dtype)),
                   matrices_at(s.context.at(2), u)[s.index], matrices_at(s.context.at(3), vt)[s.index],
                   s.context.at<std::int32_t>(4) + s.index, s.context.workspace);
  });
  return {results[1], transposed(results[2]), transposed(results[3]), results[4]};
}

Decomposed syevd(const Array& a, bool wants_vectors) {
  const Dims batch = batch_of(a);
  const DType real = real_type(a.dtype());
  const Routine routine{"syevd",
                        {{real, stacked(batch, {rows_of(a)})}, {DType::Int32, batch}},
                        {},
                        product(batch),
                        digest_of(wants_vectors)};
  const std::vector<Array> results = run(routine, a, a.dtype(), [=](const Step& s) {
    s.lapack.syevd(wants_vectors, s.a[s.index], s.context.at(1) + bytes_of(s.index * s.a.rows, real),
                   s.context.at<std::int32_t>(2) + s.index, s.context.workspace);
  });
  return {results[1], results[0], results[0], results[2]};
}

Decomposed geev(const Array& a, DType dtype, bool wants_left, bool wants_right) {
  const std::int64_t n = rows_of(a);
  const Output left = column_major(dtype, {}, n, wants_left ? n : 0);
  const Output right = column_major(dtype, {}, n, wants_right ? n : 0);
  const std::vector<Array> results =
      run({"geev", {{complex_type(dtype), {n}}, left, right, {DType::Int32, {}}}}, a, dtype, [=](const Step& s) {
        s.lapack.geev(s.a, s.context.at(1), matrices_at(s.context.at(2), left), matrices_at(s.context.at(3), right),
                      s.context.at<std::int32_t>(4), s.context.workspace);
      });
  return {results[1], transposed(results[2]), transposed(results[3]), results[4]};
}

}  // namespace curium::detail::lapack
