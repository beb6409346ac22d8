#include "backend/cuda/algorithms/integer_product.hpp"

#include "backend/cuda/kernels/algorithms/integer_product_pass.hpp"
#include "backend/cuda/kernels/arguments.hpp"

namespace curium::detail::cuda {

void IntegerBlas::gemm(const Gemm& product) {
  const auto& [dtype, m, n, k, count, a, b, c, allows_tf32, result_type, bias] = product;
  const auto lines = [](const BlasMatrices& factor, std::int64_t line_count, bool terms_adjoin) {
    return device::ProductLines{factor.data, line_count, terms_adjoin ? factor.leading : 1,
                                terms_adjoin ? 1 : factor.leading, factor.stride};
  };
  const device::ProductPass pass{
      lines(a, m, !a.is_transposed), lines(b, n, b.is_transposed), k, c.data, c.leading, c.stride};
  const std::int64_t blocks = count * pass.rows.tiles() * pass.columns.tiles();
  builtins_.launch(product_kernel(dtype), blocks * device::block_threads, &pass);
}

}  // namespace curium::detail::cuda
