#include <vector>

#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/scans.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"

namespace curium::sparse {

using namespace detail;

namespace {

void check_alike(std::string_view operation, const Matrix& a, const Matrix& b) {
  check_same_device(operation, a.data(), b.data());
  if (dims_of(a) != dims_of(b))
    fail<ShapeError>("{}: sparse matrices of shapes {} and {} do not match", operation, dims_of(a), dims_of(b));
}

bool is_either_wide(const Matrix& a, const Matrix& b) { return a.pattern()->is_wide() || b.pattern()->is_wide(); }

Matrix empty_like(const Matrix& a, const Matrix& b, Shape shape) {
  return matrix_of({counting_to(0, a.device()), zeros({0}, promote(a.dtype(), b.dtype()), a.device())}, shape,
                   is_either_wide(a, b));
}

/// Cuts the entries of `a`, between rows, into batches that each have about so many terms in the product. That bounds
/// the memory for terms, which may far outnumber the result's entries.
std::vector<std::int64_t> batch_borders(const Matrix& a, const Matrix& b) {
  constexpr std::int64_t terms_per_batch = std::int64_t{1} << 24;
  const Array columns = a.indices().cast(DType::Int64);
  const Array terms = gathered(b.indptr(), columns + 1).cast(DType::Int64) - gathered(b.indptr(), columns);
  const Array before_entries = concatenate({zeros({1}, DType::Int64, a.device()), cumsum(terms)}).evaluate();
  const Array before_rows = gathered(before_entries, a.indptr());
  const Array marks = counting_to(before_rows[{-1}].item<std::int64_t>() / terms_per_batch + 1, a.device());
  std::vector borders =
      gathered(a.indptr(), searchsorted(before_rows, marks * terms_per_batch)).to_vector<std::int64_t>();
  borders.push_back(a.nnz());
  borders.erase(std::ranges::unique(borders).begin(), borders.end());
  return borders;
}

}  // namespace

Matrix add(const Matrix& a, const Matrix& b) {
  check_alike("add", a, b);
  if (a.pattern() == b.pattern()) return {a.pattern(), a.data() + b.data()};
  const NewPattern finding("adding sparse matrices", a.device());
  return matrix_of(merged({concatenate({a.pattern()->keys(), b.pattern()->keys()}), concatenate({a.data(), b.data()})}),
                   a.pattern()->shape(), is_either_wide(a, b));
}

Matrix multiply(const Matrix& a, const Matrix& b) {
  check_alike("multiply", a, b);
  if (a.pattern() == b.pattern()) return {a.pattern(), a.data() * b.data()};
  const NewPattern finding("multiplying sparse matrices", a.device());
  if (a.nnz() == 0 || b.nnz() == 0) return empty_like(a, b, a.pattern()->shape());
  const Array keys = a.pattern()->keys().evaluate();
  const auto [places, is_shared] = b.pattern()->find(keys);
  const Array shared = nonzero(is_shared);
  const Array products = gathered(a.data(), shared) * gathered(b.data(), gathered(places, shared));
  return matrix_of({gathered(keys, shared), products.evaluate()}, a.pattern()->shape(), is_either_wide(a, b));
}

/// It lists the terms, sorts them and adds them up, which repeats on either device and can be differentiated.
Matrix dot(const Matrix& a, const Matrix& b) {
  check_same_device("dot", a.data(), b.data());
  if (a.columns() != b.rows())
    fail<ShapeError>("dot: shapes {} and {} do not align ({} != {})", dims_of(a), dims_of(b), a.columns(), b.rows());
  const Shape shape{a.rows(), b.columns()};
  check_shape("dot", shape);
  const NewPattern finding("a product of sparse matrices", a.device());
  if (a.nnz() == 0 || b.nnz() == 0) return empty_like(a, b, shape);

  const std::vector<std::int64_t> borders = batch_borders(a, b);
  const Array rows = a.row_indices().evaluate();
  std::vector<Array> keys;
  std::vector<Array> values;
  for (std::size_t batch = 1; batch < borders.size(); ++batch) {
    const auto part_of = [&](const Array& all) {
      return detail::take_columns(all, borders[batch - 1], borders[batch]);
    };
    const auto [offsets, owners, entries] = b.pattern()->expand(part_of(a.indices()));
    const Entries sums = merged({keys_of(gathered(part_of(rows), owners), gathered(b.indices(), entries), shape),
                                 gathered(part_of(a.data()), owners) * gathered(b.data(), entries)});
    keys.push_back(sums.keys);
    values.push_back(sums.values);
  }
  return matrix_of({concatenate(keys).evaluate(), concatenate(values).evaluate()}, shape, is_either_wide(a, b));
}

Matrix kron(const Matrix& a, const Matrix& b) {
  check_same_device("kron", a.data(), b.data());
  Shape shape{};
  if (__builtin_mul_overflow(a.rows(), b.rows(), &shape.rows) ||
      __builtin_mul_overflow(a.columns(), b.columns(), &shape.columns))
    fail<RangeError>("kron: shapes {} and {} give 2^63 elements or more", dims_of(a), dims_of(b));
  check_shape("kron", shape);
  const NewPattern finding("kron", a.device());
  const Array corners =
      keys_of(a.row_indices().cast(DType::Int64) * b.rows(), a.indices().cast(DType::Int64) * b.columns(), shape);
  const Array keys = as_column(corners) + keys_of(b.row_indices(), b.indices(), shape);
  return matrix_of(merged({flatten(keys), flatten(as_column(a.data()) * b.data())}), shape, is_either_wide(a, b));
}

}  // namespace curium::sparse
