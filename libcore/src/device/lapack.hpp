#pragma once

#include <cstddef>
#include <cstdint>

#include "curium/dtype.hpp"
#include "curium/linalg_options.hpp"
#include "device/blas.hpp"
#include "device/workspace.hpp"

namespace curium::detail {

/// Matrices in device memory, column after column and one after another, with no gaps. No length is 0.
struct Matrices {
  DType dtype = DType::DFloat;
  std::byte* data = nullptr;  ///< null for a result that is not wanted
  int rows = 1;
  int columns = 1;
  std::int64_t count = 1;

  std::int64_t bytes_each() const { return std::int64_t{rows} * columns * static_cast<std::int64_t>(size_of(dtype)); }

  Matrices operator[](std::int64_t index) const {
    return {dtype, data != nullptr ? data + (index * bytes_each()) : nullptr, rows, columns};
  }
};

/// What must be readable after a matrix whose columns are that long. LAPACK hands a row to gemv as a vector, and the
/// complex kernels of OpenBLAS 0.3.21 read one step past its end.
constexpr std::int64_t spare_elements(DType dtype, std::int64_t rows) { return is_complex(dtype) ? rows + 1 : 0; }

/// A device's LAPACK, for SFloat, DFloat and the complex types. Each routine does what its namesake does, and takes
/// its turn with the rest of the Backend's work. Every pointer is to device memory, and pivots count from 1.
class Lapack {
 public:
  virtual ~Lapack() = default;

  // These take stacks; one of several matrices must be square. A singular matrix shows on its factor's diagonal.
  virtual void getrf(const Matrices& a, std::int32_t* pivots, Workspace& work) = 0;
  virtual void getrs(linalg::Transform transform, const Matrices& lu, const std::int32_t* pivots, const Matrices& b,
                     Workspace& work) = 0;
  /// On the lower triangle. The upper one may be overwritten.
  virtual void potrf(const Matrices& a, std::int32_t* info, Workspace& work) = 0;

  /// Overwrites `b` with the `x` of `a x = b`.
  virtual void trsm(linalg::Triangle triangle, const BlasMatrices& a, const Matrices& b, Workspace& work) = 0;

  /// Whether geqrf, gesvd, syevd and geev keep their accuracy for a matrix of tiny or huge elements.
  virtual bool scales_its_input() const = 0;

  virtual bool has_hetrf() const = 0;
  /// On the lower triangle; hetrf if `hermitian`.
  virtual void sytrf(bool hermitian, const Matrices& a, std::int32_t* pivots, Workspace& work) = 0;

  virtual void geqrf(const Matrices& a, std::byte* scales, Workspace& work) = 0;
  virtual void orgqr(const Matrices& a, int reflectors, const std::byte* scales, Workspace& work) = 0;

  /// `a` is not wide. `u` is square or has its shape, and is wanted if `vt` is.
  virtual void gesvd(linalg::SvdDriver driver, const Matrices& a, std::byte* values, const Matrices& u,
                     const Matrices& vt, std::int32_t* info, Workspace& work) = 0;

  /// On the lower triangle.
  virtual void syevd(bool wants_vectors, const Matrices& a, std::byte* values, std::int32_t* info, Workspace& work) = 0;

  virtual bool has_left_eigenvectors() const = 0;
  /// The values are complex even if `a` is real. A pair of vectors then shares two columns: real and imaginary.
  virtual void geev(const Matrices& a, std::byte* values, const Matrices& left, const Matrices& right,
                    std::int32_t* info, Workspace& work) = 0;
};

/// A type's place in LAPACK's order: S, D, C, Z.
constexpr int lapack_type_index(DType dtype) { return static_cast<int>(dtype) - static_cast<int>(DType::SFloat); }

/// Whether a column-major routine finds a matrix's `triangle` in the lower half of its memory.
inline bool is_stored_lower(linalg::Triangle triangle, const BlasMatrices& a) {
  return (triangle == linalg::Triangle::Lower) == a.is_transposed;
}

}  // namespace curium::detail
