#pragma once

#include <algorithm>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/blas.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

inline BuiltinKernel product_kernel(DType dtype) {
  const std::int64_t bits = 8 * bytes_of(1, dtype);
  return {"algorithms/integer_product", "ProductPass",
          message("multiply_tiles<u{}, u{}>", bits, std::max<std::int64_t>(bits, 32))};
}

/// Multiplies integers, which cuBLAS does not. They wrap.
class IntegerBlas final : public Blas {
 public:
  explicit IntegerBlas(BuiltinKernels& builtins) : builtins_(builtins) {}

  DType working_type(DType dtype) const override { return dtype; }
  void gemm(const Gemm& product) override;

 private:
  BuiltinKernels& builtins_;
};

}  // namespace curium::detail::cuda
