#include "array/call.hpp"
#include "array/tape.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "device/sparse_blas.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::sparse {

using namespace detail;

namespace {

/// The two have one type, and nothing is empty.
Array multiplied(const Pattern& pattern, const Array& values, const Array& factor, const Dims& shape) {
  const DType dtype = values.dtype();
  const DType index_type = pattern.indices().dtype();
  const auto [rows, columns] = pattern.shape();
  SparsePass sizes{};
  sizes.rows = rows;
  sizes.columns = columns;
  sizes.entries = pattern.entries();
  sizes.width = factor.size() / columns;
  sizes.longest_row = pattern.longest_row();
  const std::int64_t scratch_bytes = engine_of(values).backend().sparse_blas().scratch_bytes(dtype, index_type, sizes);
  const std::int64_t moved_bytes =
      bytes_of(sizes.entries + ((rows + columns) * sizes.width), dtype) + bytes_of(sizes.entries + rows, index_type);
  const auto run = [=](Invocation& call) {
    BufferUses buffers{reads(call.input(0)), reads(call.input(1)), reads(call.input(2)), reads(call.input(3)),
                       writes(call.output())};
    const Buffer scratch = scratch_bytes > 0 ? Buffer(call.engine(), scratch_bytes) : Buffer();
    buffers.push_back(writes(scratch.start()));
    call.submit(
        std::move(buffers), [=] { return Work{"sparse product", moved_bytes}; },
        [=](CallContext& context) {
          context.backend.sparse_blas().multiply(
              dtype, index_type,
              {context.at(0), context.at(1), context.at(2), context.at(3), context.at(4), context.at(5), sizes.rows,
               sizes.columns, sizes.entries, sizes.width, sizes.longest_row});
        });
  };
  return call({"sparse product", run},
              {dense(values), dense(pattern.indices()), dense(pattern.offsets()), dense(factor)}, {dtype, shape});
}

Pullback product_pullback(const Matrix& a, const Array& b) {
  return [pattern = a.pattern(), values = Saved(a.data()), factor = Saved(b)](const Array& cotangent,
                                                                              const std::vector<bool>& wanted) {
    Cotangents cotangents(2);
    if (wanted[0]) {
      const Array terms = gathered(cotangent, pattern->entry_rows()) * gathered(*factor, pattern->indices());
      cotangents[0] = terms.rank() == 1 ? terms : curium::sum(terms, {.axes = {1}});
    }
    if (wanted[1]) cotangents[1] = dot(transpose(Matrix(pattern, *values)), cotangent);
    return cotangents;
  };
}

void check_factor(const Matrix& a, const Array& dense, bool is_on_left) {
  check_same_device("dot", a.data(), dense);
  if (dense.rank() != 1 && dense.rank() != 2)
    fail<ShapeError>("dot: a sparse matrix takes a vector or a matrix, not shape {}", dense.shape());
  const Dims left = is_on_left ? dense.shape() : dims_of(a);
  const Dims right = is_on_left ? dims_of(a) : dense.shape();
  if (left.back() != right[0])
    fail<ShapeError>("dot: shapes {} and {} do not align ({} != {})", left, right, left.back(), right[0]);
}

}  // namespace

Array dot(const Matrix& a, const Array& b) {
  check_factor(a, b, false);
  const DType dtype = promote(a.dtype(), b.dtype());
  Dims shape = b.shape();
  shape[0] = a.rows();
  if (checked_size(shape) == 0 || a.nnz() == 0) return zeros(shape, dtype, b.device());

  const EngineGuard guard(engine_of(b));
  Array value = untaped([&] { return multiplied(*a.pattern(), a.data().cast(dtype), b.cast(dtype), shape); });
  const std::array<Operand, 2> inputs{a.data(), b};
  if (!is_any_taped(inputs)) return value;
  if (is_complex(dtype)) fail_derivative("a complex sparse product");
  return record_result(value, inputs, [&](const Array& /*result*/) { return product_pullback(a, b); });
}

Array dot(const Array& a, const Matrix& b) {
  check_factor(b, a, true);
  return a.rank() == 1 ? dot(transpose(b), a) : transposed(dot(transpose(b), transposed(a))).copy();
}

}  // namespace curium::sparse
