#pragma once

#include <cstdint>

#include "curium/dtype.hpp"
#include "scalar/sparse.hpp"

namespace curium::detail {

using scalar::SparsePass;

/// A device's products of sparse matrices with dense ones. `dtype` is SFloat, DFloat or complex, and `index_type` Int32
/// or Int64. Equal calls give equal bits.
class SparseBlas {
 public:
  virtual ~SparseBlas() = default;

  /// It looks at no address. It opens whatever library the product needs.
  virtual std::int64_t scratch_bytes(DType dtype, DType index_type, const SparsePass& pass) = 0;
  virtual void multiply(DType dtype, DType index_type, const SparsePass& pass) = 0;
};

}  // namespace curium::detail
