#pragma once

#include <cublasLt.h>

#include <array>
#include <memory>
#include <span>

#include "backend/cuda/runtime/context.hpp"
#include "device/blas.hpp"
#include "support/recent_cache.hpp"
#include "support/toolkit.hpp"

namespace curium::detail::cuda {

/// Products that add a bias, which cuBLAS's own interface lacks.
class CublasLt {
 public:
  explicit CublasLt(const Context& context);

  /// Every call has a workspace of one size.
  void gemm(const Gemm& product, std::span<std::byte> workspace);

 private:
  struct Functions {
    SharedLibrary library;
    CURIUM_IMPORT(cublasLtCreate);
    CURIUM_IMPORT(cublasLtDestroy);
    CURIUM_IMPORT(cublasLtGetStatusString);
    CURIUM_IMPORT(cublasLtMatmul);
    CURIUM_IMPORT(cublasLtMatmulAlgoGetHeuristic);
    CURIUM_IMPORT(cublasLtMatmulDescInit_internal);
    CURIUM_IMPORT(cublasLtMatmulDescSetAttribute);
    CURIUM_IMPORT(cublasLtMatmulPreferenceInit_internal);
    CURIUM_IMPORT(cublasLtMatmulPreferenceSetAttribute);
    CURIUM_IMPORT(cublasLtMatrixLayoutInit_internal);
  };

  /// A product in cuBLASLt's terms, with the algorithm that its heuristics propose.
  struct Choice {
    cublasLtMatmulDescOpaque_t operation;
    std::array<cublasLtMatrixLayoutOpaque_t, 3> layouts;
    cublasLtMatmulAlgo_t algorithm;
  };

  Choice choose(const Gemm& product, std::size_t workspace_bytes) const;
  template <class T>
  void set(Choice& choice, cublasLtMatmulDescAttributes_t name, const T& value) const;
  void check(cublasStatus_t status) const;

  const Context& context_;
  Functions functions_{open_toolkit_library("libcublasLt.so")};
  std::unique_ptr<cublasLtContext, decltype(Functions::cublasLtDestroy)> handle_{nullptr, functions_.cublasLtDestroy};
  RecentCache<std::array<std::int64_t, 12>, Choice, 256> choices_;
};

}  // namespace curium::detail::cuda
