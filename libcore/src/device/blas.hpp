#pragma once

#include <cstddef>
#include <cstdint>

#include "curium/dtype.hpp"

namespace curium::detail {

/// The most that a length or a leading dimension may be. Batch counts and strides have 64 bits.
inline constexpr std::int64_t max_blas_length = INT32_MAX;

/// A batch of matrices in device memory. Distances are in elements.
struct BlasMatrices {
  std::byte* data;
  std::int64_t leading;  ///< from one row to the next; or if transposed, from one column to the next
  bool is_transposed = false;
  std::int64_t stride = 0;  ///< from one matrix to the next; not negative
};

/// `c = a b` for each of `count` matrices, where `a` is m by k and `b` is k by n. No length is 0,
/// and `c` is not transposed and overlaps neither.
struct Gemm {
  DType dtype;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  std::int64_t count;
  BlasMatrices a;
  BlasMatrices b;
  BlasMatrices c;
  bool allows_tf32 = false;
  /// Of `c`. Only given Capabilities::has_widening_gemm may it differ from `dtype`. For Int8, `k` runs along the memory
  /// of both factors, whose rows start at multiples of 16 bytes, and `n` is a multiple of 4.
  DType result_type = dtype;
  /// Only given Capabilities::has_biased_gemm: `n` elements of that type, which are added to each row before it is
  /// rounded. There is then one matrix: of SFloat, or of a half type with every line aligned to 16 bytes.
  const std::byte* bias = nullptr;
};

/// A device's dense linear algebra, in row-major terms. It is called as its Backend is, and its work
/// takes its turn with the rest. Equal calls give equal bits.
class Blas {
 public:
  virtual ~Blas() = default;

  /// The type in which it multiplies matrices of that one.
  virtual DType working_type(DType dtype) const = 0;

  virtual void gemm(const Gemm& product) = 0;
};

}  // namespace curium::detail
