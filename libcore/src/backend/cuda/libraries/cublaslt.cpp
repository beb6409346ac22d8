#include "backend/cuda/libraries/cublaslt.hpp"

#include "backend/cuda/libraries/cublas.hpp"

namespace curium::detail::cuda {

namespace {

/// Up to the 16 bytes that every allocation has, so that the algorithm depends on the views alone.
std::uint32_t alignment_of(const std::byte* address) {
  return 1U << std::countr_zero(reinterpret_cast<std::uintptr_t>(address) | 16U);
}

}  // namespace

CublasLt::CublasLt(const Context& context) : context_(context) {
  context_.bind();
  cublasLtHandle_t handle = nullptr;
  check(functions_.cublasLtCreate(&handle));
  handle_.reset(handle);
}

template <class T>
void CublasLt::set(Choice& choice, cublasLtMatmulDescAttributes_t name, const T& value) const {
  check(functions_.cublasLtMatmulDescSetAttribute(&choice.operation, name, static_cast<const void*>(&value),
                                                  sizeof value));
}

/// It is column-major, so it sees each matrix transposed, and is asked for `c' = b' a'`.
void CublasLt::gemm(const Gemm& product, std::span<std::byte> workspace) {
  context_.bind();
  const auto& [dtype, m, n, k, count, a, b, c, allows_tf32, result_type, bias] = product;
  const std::array<std::int64_t, 12> key{static_cast<int>(dtype),
                                         m,
                                         n,
                                         k,
                                         a.is_transposed ? -a.leading : a.leading,
                                         b.is_transposed ? -b.leading : b.leading,
                                         c.leading,
                                         allows_tf32 ? 1 : 0,
                                         alignment_of(a.data),
                                         alignment_of(b.data),
                                         alignment_of(c.data),
                                         alignment_of(bias)};
  Choice& choice = choices_.find_or_make(key, [&] { return choose(product, workspace.size()); });
  set(choice, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  const float one = 1;
  const float zero = 0;
  auto& [of_b, of_a, of_c] = choice.layouts;
  check(functions_.cublasLtMatmul(handle_.get(), &choice.operation, &one, b.data, &of_b, a.data, &of_a, &zero, c.data,
                                  &of_c, c.data, &of_c, &choice.algorithm, workspace.data(), workspace.size(),
                                  context_.stream()));
}

CublasLt::Choice CublasLt::choose(const Gemm& product, std::size_t workspace_bytes) const {
  const auto& [dtype, m, n, k, count, a, b, c, allows_tf32, result_type, bias] = product;
  Choice choice{};
  check(functions_.cublasLtMatmulDescInit_internal(&choice.operation, sizeof choice.operation,
                                                   compute_type(dtype, allows_tf32), CUDA_R_32F));
  set(choice, CUBLASLT_MATMUL_DESC_TRANSA, operation_of(b));
  set(choice, CUBLASLT_MATMUL_DESC_TRANSB, operation_of(a));
  set(choice, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(choice, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);

  const auto lay_out = [&](cublasLtMatrixLayoutOpaque_t& layout, const BlasMatrices& matrix, std::int64_t rows,
                           std::int64_t columns) {
    if (matrix.is_transposed) std::swap(rows, columns);
    check(functions_.cublasLtMatrixLayoutInit_internal(&layout, sizeof layout, data_type(product.dtype), columns, rows,
                                                       matrix.leading));
  };
  auto& [of_b, of_a, of_c] = choice.layouts;
  lay_out(of_b, b, k, n);
  lay_out(of_a, a, m, k);
  lay_out(of_c, c, m, n);

  cublasLtMatmulPreferenceOpaque_t preference{};
  check(functions_.cublasLtMatmulPreferenceInit_internal(&preference, sizeof preference));
  const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t name, const auto& value) {
    check(functions_.cublasLtMatmulPreferenceSetAttribute(&preference, name, &value, sizeof value));
  };
  prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_bytes);
  prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
         CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);  // no partial sum is rounded
  prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of(b.data));
  prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of(a.data));
  prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(c.data));
  prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, std::min(alignment_of(c.data), alignment_of(bias)));

  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  check(functions_.cublasLtMatmulAlgoGetHeuristic(handle_.get(), &choice.operation, &of_b, &of_a, &of_c, &of_c,
                                                  &preference, 1, &best, &found));
  if (found == 0) check(CUBLAS_STATUS_NOT_SUPPORTED);
  choice.algorithm = best.algo;
  return choice;
}

void CublasLt::check(cublasStatus_t status) const {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED)
    throw OutOfMemoryError("cannot multiply matrices: the GPU is out of memory");
  fail<DeviceError>("cannot multiply matrices: {}", functions_.cublasLtGetStatusString(status));
}

}  // namespace curium::detail::cuda
