// Iterative methods on sparse matrices. Their scalars stay on the device. Each throws LinalgError, with the residual,
// if it does not converge.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "curium/linalg.hpp"
#include "curium/sparse.hpp"

namespace curium::detail {
class Iteration;
}

namespace curium::sparse {

// The numbers of these enums are those of the C ABI.

enum class Method : std::uint8_t {
  Cg,        ///< for a Hermitian definite matrix
  BiCgStab,  ///< for any square one
  Gmres,     ///< likewise: surer, and slower
  Lsqr,      ///< least squares, for any shape
};

/// For Lsqr, it stands for the inverse of the adjoint times the matrix.
enum class Preconditioner : std::uint8_t { None, Jacobi, Custom };

/// A solution is accepted once its true residual is at most `max(rtol |b|, atol)`, or as small as rounding allows.
/// Lsqr also accepts one whose residual is orthogonal to the columns, to within `rtol`.
struct SolveOptions {
  std::optional<Array> x0 = std::nullopt;
  double rtol = 1e-5;
  double atol = 0;
  /// By default, ten for each unknown. A compiled function records them all, and so needs at most 1,000.
  std::optional<std::int64_t> max_iterations = std::nullopt;
  Preconditioner preconditioner = Preconditioner::None;
  std::int64_t restart = 20;  ///< the vectors in Gmres's basis
  double damp = 0;            ///< Lsqr then minimises `|a x - b|^2 + |damp x|^2`
};

enum class Eigenvalues : std::uint8_t { LargestMagnitude, Largest, Smallest };

struct EigshOptions {
  std::int64_t count = 6;
  Eigenvalues which = Eigenvalues::LargestMagnitude;
  double tolerance = 0;  ///< of each residual, over its eigenvalue; 0 asks for all of the type's digits
  std::optional<std::int64_t> basis_size = std::nullopt;
  std::optional<std::int64_t> max_restarts = std::nullopt;
};

/// A method under way. Its user drives it, and so can stop it, and precondition with no callback. Copies share it.
class Solver {
 public:
  enum class State : std::uint8_t {
    Running,
    Asking,  ///< the next step takes the custom preconditioner's answer to `result(0)`
    Done,
  };

  Solver(Method method, const Matrix& a, const Array& b, const SolveOptions& options);
  Solver(const Matrix& a, const EigshOptions& options);

  /// Does a few iterations. After an error, the solver is of no more use.
  State step(const std::optional<Array>& answer = std::nullopt) const;
  /// Once it is done: the solution; or the eigenvalues, and then their vectors.
  Array result(std::size_t index) const;

 private:
  std::shared_ptr<detail::Iteration> iteration_;
};

/// Solves `a x = b` for a vector. All but Lsqr can be differentiated, by solving with the transpose.
Array solve(Method method, const Matrix& a, const Array& b, const SolveOptions& options = {});
/// With a preconditioner of the caller's, which takes a vector and gives one.
Array solve(Method method, const Matrix& a, const Array& b, SolveOptions options,
            const std::function<Array(const Array&)>& precondition);

/// A few eigenvalues of a Hermitian matrix, in ascending order, with every repeat of each.
linalg::Eigh eigsh(const Matrix& a, const EigshOptions& options = {});

}  // namespace curium::sparse
