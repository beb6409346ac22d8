// Dense linear algebra, under numo-linalg-alt's names.
//
// Integers are taken as DFloat, and HFloat and BFloat as SFloat. No argument is overwritten, and every result is a
// new array. A stack is an array whose last two axes are matrices. Any length may be 0.
//
// Each function throws ShapeError for the wrong shapes, RangeError for a matrix of 2^31 elements or more, and
// DeviceError if cuSOLVER or OpenBLAS is missing. Those that iterate, or need a definite matrix, throw LinalgError
// for NaN or infinity; the others pass it on. A matrix counts as singular when a pivot is exactly 0.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "curium/array.hpp"
#include "curium/dot.hpp"
#include "curium/linalg_options.hpp"

namespace curium::linalg {

// The numbers of each enum are those of the C ABI.

// Products

using curium::dot;

/// As `dot`, but the summed axes must have one length.
Array matmul(const Array& a, const Array& b, Precision precision = Precision::Full);

/// Each square matrix of a stack to a power, by repeated squaring. A negative one needs its inverse.
Array matrix_power(const Array& a, std::int64_t exponent);

inline constexpr int max_pade_order = 64;

/// The exponential of a square matrix, from a Padé approximant of that order, by scaling and squaring.
Array expm(const Array& a, int order = 8);

// Gaussian elimination

/// The `x` of `a x = b`, for stacks that broadcast. `b` is a vector only if it has one axis.
/// Throws LinalgError if a matrix is singular, as do `inv`, `lu_solve` and `lu_inv`.
Array solve(const Array& a, const Array& b);

/// These take stacks.
Array inv(const Array& a);
Array det(const Array& a);

/// A determinant is `sign * exp(log_magnitude)`.
struct LogDeterminant {
  Array sign;
  Array log_magnitude;
};

LogDeterminant slogdet(const Array& a);

/// `a = p l u`.
struct Lu {
  std::optional<Array> p;  ///< none if `l` has been multiplied by it
  Array l;
  Array u;
};

Lu lu(const Array& a, bool permute_l = false);

/// As LAPACK's getrf leaves them.
struct LuFactors {
  Array lu;      ///< `u`, and `l` below the diagonal
  Array pivots;  ///< Int32: the row, counted from 1, that each row was exchanged with
};

LuFactors lu_fact(const Array& a);

/// `b` is a vector or a matrix. These throw IndexError for a pivot that is no row.
Array lu_solve(const LuFactors& factors, const Array& b, Transform transform = Transform::None);
Array lu_inv(const LuFactors& factors);

// Triangular and Hermitian matrices, of which only one triangle is read

/// `b` is a vector or a matrix. Throws LinalgError for a 0 on the diagonal, as do `cho_solve` and `cho_inv`.
Array solve_triangular(const Array& a, const Array& b, Triangle triangle = Triangle::Upper);

/// The `u` of `a = u' u`, or the `l` of `a = l l'`, for a stack. Throws LinalgError unless `a` is positive definite.
Array cholesky(const Array& a, Triangle triangle = Triangle::Upper);

/// As `cholesky`, but the other triangle keeps the elements of `a`.
Array cho_fact(const Array& a, Triangle triangle = Triangle::Upper);
Array cho_solve(const Array& factor, const Array& b, Triangle triangle = Triangle::Upper);
Array cho_inv(const Array& factor, Triangle triangle = Triangle::Upper);

/// `a = outer d outer'`.
struct Ldl {
  Array outer;
  Array d;      ///< blocks of one or two rows, along the diagonal
  Array order;  ///< Int32: the rows of `outer`, in the order that makes it triangular
};

/// Bunch and Kaufman's factorisation. Unless `hermitian`, a complex `a` is symmetric, and `'` only transposes.
Ldl ldl(const Array& a, Triangle triangle = Triangle::Upper, bool hermitian = true);

// Orthogonal factors

/// For `a` of m by n, and k the lesser of the two.
enum class QrMode : std::uint8_t {
  Full,      ///< `q` is m by m, and `r` is m by n
  Economic,  ///< `q` is m by k, and `r` is k by n
  OnlyR,     ///< `r` is m by n
  Raw,       ///< as LAPACK's geqrf: `r` has the reflectors below its diagonal, and `q` is their k scales
};

struct Qr {
  std::optional<Array> q;
  Array r;
};

Qr qr(const Array& a, QrMode mode = QrMode::Full);

/// All the singular vectors, those that have a singular value, or none.
enum class SvdJob : std::uint8_t { Full, Economic, OnlyValues };

/// `a = u diag(s) vt`, where `s` descends.
struct Svd {
  Array s;
  std::optional<Array> u = std::nullopt;
  std::optional<Array> vt = std::nullopt;
};

/// These take stacks, as do `pinv` and `matrix_rank`.
Svd svd(const Array& a, SvdJob job = SvdJob::Full, SvdDriver driver = SvdDriver::DivideAndConquer);
Array svdvals(const Array& a, SvdDriver driver = SvdDriver::DivideAndConquer);

/// Singular values up to this share of the greatest count as 0. None means epsilon times the longer side,
/// which in single precision counts as no more than 100 or the shorter side, whichever is greater.
using Cutoff = std::optional<double>;

Array pinv(const Array& a, Cutoff cutoff = {}, SvdDriver driver = SvdDriver::DivideAndConquer);

/// Orthonormal columns that span the range, or the null space.
Array orth(const Array& a, Cutoff cutoff = {});
Array null_space(const Array& a, Cutoff cutoff = {});

/// Int64: how many singular values exceed `tolerance`, or else the default Cutoff. A vector counts as one row.
Array matrix_rank(const Array& a, std::optional<double> tolerance = {}, SvdDriver driver = SvdDriver::DivideAndConquer);

struct LeastSquares {
  Array x;          ///< the shortest of the best solutions
  Array residuals;  ///< the squared error for each column of `b`; empty unless `a` is tall and of full rank
  Array rank;       ///< Int64, with no axes
  Array s;          ///< the singular values of `a`
};

/// `b` is a vector or a matrix.
LeastSquares lstsq(const Array& a, const Array& b, Cutoff cutoff = {});

// Eigenvalues

/// Vectors are columns of length 1. They are real if the matrix and all its eigenvalues are.
struct Eig {
  Array values;  ///< complex, in no particular order
  std::optional<Array> left;
  std::optional<Array> right;
};

Eig eig(const Array& a, bool left = false, bool right = true);
Array eigvals(const Array& a);

struct EighOptions {
  /// A positive definite matrix, for `a x = value b x`. The vectors then have `x' b x = 1`.
  std::optional<Array> b = std::nullopt;
  Triangle triangle = Triangle::Upper;
  /// Keeps the eigenvalues from the `begin`th least up to, but without, the `end`th. RangeError if there are none such.
  std::int64_t begin = 0;
  std::optional<std::int64_t> end = std::nullopt;
};

struct Eigh {
  Array values;   ///< real and ascending
  Array vectors;  ///< columns
};

/// For a Hermitian matrix or, without `b`, a stack of them.
Eigh eigh(const Array& a, const EighOptions& options = {});
Array eigvalsh(const Array& a, const EighOptions& options = {});

// Norms

/// Euclidean is the root of the sum of squares, over any axes. The others are for matrices.
enum class NamedNorm : std::uint8_t { Euclidean, Frobenius, Nuclear };

/// For vectors a number may be any p, where 0 counts the elements that are not 0. For matrices it is 1, 2 or
/// infinity, or minus one of those for the least column sum, singular value or row sum. ArgumentError otherwise.
using NormOrder = std::variant<NamedNorm, double>;

/// The norms of the vectors along one axis, or of the matrices along two. No axes means all of them.
Array norm(const Array& a, NormOrder order = NamedNorm::Euclidean, const Dims& axes = {}, bool keepdims = false);

/// The condition number of each matrix of a stack; huge or infinite if singular. Only 2 and -2 take any shape.
Array cond(const Array& a, NormOrder order = 2.0);

}  // namespace curium::linalg
