// Eigenvalues and eigenvectors.

#include <algorithm>
#include <complex>
#include <numeric>
#include <vector>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "ops/linalg/cholesky.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/linalg/scaling.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

using Spectrum = std::vector<std::complex<double>>;

Spectrum spectrum_of(const Array& values) { return values.to_vector<std::complex<double>>(); }

/// For a real matrix, LAPACK keeps a conjugate pair of vectors as two columns: the real part, and the imaginary one.
Array unpack_vectors(const Array& packed, const Array& values) {
  if (is_complex(packed.dtype()) || std::ranges::all_of(spectrum_of(values), [](auto v) { return v.imag() == 0; })) {
    return packed.copy();
  }
  const Array side = sign(imag(values));
  const Array columns = seq(values.shape(), 0, 1, DType::Int32, values.device());
  const Array real_columns = where(side < 0, columns - 1, columns);
  const Array imaginary_columns = where(side > 0, columns + 1, columns);
  return make_complex(packed[{all, real_columns}], where(side == 0, 0, packed[{all, imaginary_columns}] * side));
}

Eig general_eigen(const Task& task, const Array& a, bool left, bool right) {
  const DType dtype = lapack_type(a);
  const Scaling scaling = Scaling::for_squares(task, a.cast(dtype), {-2, -1});
  const lapack::Decomposed found = lapack::geev(task.require_finite(scaling.apply(a.cast(dtype))), dtype, left, right);
  if (a.size() > 0) task.require_convergence(found.info);
  const auto unpack_if = [&](bool wanted, const Array& vectors) {
    return wanted ? std::optional(unpack_vectors(vectors, found.values)) : std::nullopt;
  };
  return {scaling.undo_for_vectors(found.values), unpack_if(left, found.left), unpack_if(right, found.right)};
}

/// For each of `wanted`, the position of the nearest of `found` that no earlier one has taken.
std::vector<std::int32_t> pair_up(const Spectrum& wanted, const Spectrum& found) {
  std::vector<std::int32_t> positions(found.size());
  std::iota(positions.begin(), positions.end(), 0);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto next = positions.begin() + static_cast<std::ptrdiff_t>(i);
    const auto distance = [&](std::int32_t position) { return std::abs(found[position] - wanted[i]); };
    std::iter_swap(next, std::ranges::min_element(next, positions.end(), {}, distance));
  }
  return positions;
}

/// The left vectors are the conjugates of the right ones of the transpose, whose values may come in another order.
Array left_vectors_for(const Task& task, const Array& a, const Array& values) {
  const Eig mirror = general_eigen(task, transposed(a), false, true);
  const Array order = array(pair_up(spectrum_of(values), spectrum_of(mirror.values)), values.shape(), a.device());
  return conjugated(mirror.right.value()[{all, order}]).copy();  // NOLINT(bugprone-unchecked-optional-access)
}

/// Every eigenvalue of a stack of whole Hermitian matrices. The vectors mean nothing unless they are wanted.
Eigh standard_eigen(const Task& task, const Array& a, bool wants_vectors) {
  const Scaling scaling = Scaling::for_squares(task, a, {-2, -1});
  const lapack::Decomposed found = lapack::syevd(task.require_finite(scaling.apply(a)), wants_vectors);
  if (a.size() == 0) return {found.values, found.right};
  task.require_convergence(found.info);
  return {scaling.undo_for_vectors(found.values), found.right};
}

Eigh hermitian_eigen(std::string_view operation, const Array& a, const EighOptions& options, bool wants_vectors) {
  const auto& [b, triangle, begin, given_end] = options;
  const Task task(operation, a, b ? Form::Square : Form::SquareStack);
  const std::int64_t n = rows_of(a);
  const std::int64_t end = given_end.value_or(n);
  if (begin < 0 || begin > end || end > n) {
    task.fail<RangeError>("the range {}...{} is not among the {} eigenvalues", begin, end, n);
  }
  const auto chosen = [&](const Array& each) { return take_columns(each, options.begin, end); };
  const DType dtype = b ? lapack_type(a, *b) : lapack_type(a);
  const Array whole = hermitian_from(a.cast(dtype), triangle);
  if (!b) {
    const auto [values, vectors] = standard_eigen(task, whole, wants_vectors);
    return {chosen(values).copy(), chosen(vectors)};
  }

  check_same_device(operation, a, *b);
  if (b->shape() != a.shape()) task.fail<ShapeError>("the matrices have shapes {} and {}", a.shape(), b->shape());
  // With `b = l l'`, the values are those of `inv(l) a inv(l')`, and its vectors are `l' x`.
  const Array l = lower_factor(task, *b, triangle, dtype, "the second matrix");
  const Array half = lapack::trsm(l, Triangle::Lower, whole, dtype);
  const auto [values, vectors] =
      standard_eigen(task, lapack::trsm(l, Triangle::Lower, adjoint(half), dtype), wants_vectors);
  return {chosen(values).copy(),
          wants_vectors ? substitute_adjoint(l, Triangle::Lower, chosen(vectors), dtype) : vectors};
}

}  // namespace

Eig eig(const Array& a, bool left, bool right) {
  const Task task("eig", a, Form::Square);
  if (!left || a.size() == 0 || task.lapack().has_left_eigenvectors()) return general_eigen(task, a, left, right);
  Eig found = general_eigen(task, a, false, right);
  found.left = left_vectors_for(task, a, found.values);
  return found;
}

Array eigvals(const Array& a) { return general_eigen(Task("eigvals", a, Form::Square), a, false, false).values; }

Eigh eigh(const Array& a, const EighOptions& options) {
  const auto [values, vectors] = hermitian_eigen("eigh", a, options, true);
  return {values, vectors.copy()};
}

Array eigvalsh(const Array& a, const EighOptions& options) {
  return hermitian_eigen("eigvalsh", a, options, false).values;
}

}  // namespace curium::linalg
