#pragma once

#include <cublas_v2.h>

#include <memory>
#include <span>
#include <string_view>

#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/device_pool.hpp"
#include "device/blas.hpp"
#include "support/toolkit.hpp"

namespace curium::detail::cuda {

/// For a float or complex type.
cudaDataType data_type(DType dtype);
cublasComputeType_t compute_type(DType dtype, bool allows_tf32);
cublasOperation_t operation_of(const BlasMatrices& matrices);

class CublasHandle {
 public:
  explicit CublasHandle(const Context& context);

  const SharedLibrary& library() const { return functions_.library; }

  /// Calls a function on the context's stream. `action` completes "cannot ...".
  template <class Function, class... Arguments>
  void call(std::string_view action, Function* function, Arguments... arguments) const {
    call_with({}, action, function, arguments...);
  }

  /// The same, with a workspace in place of cuBLAS's own, unless it is empty.
  template <class Function, class... Arguments>
  void call_with(std::span<std::byte> workspace, std::string_view action, Function* function,
                 Arguments... arguments) const {
    context_.bind();
    check(functions_.cublasSetStream(handle_.get(), context_.stream()), action);  // which drops the last workspace
    if (!workspace.empty()) {
      check(functions_.cublasSetWorkspace(handle_.get(), workspace.data(), workspace.size()), action);
    }
    check(function(handle_.get(), arguments...), action);
  }

 private:
  struct Functions {
    SharedLibrary library;
    CURIUM_IMPORT(cublasCreate);
    CURIUM_IMPORT(cublasDestroy);
    CURIUM_IMPORT(cublasGetStatusString);
    CURIUM_IMPORT(cublasSetMathMode);
    CURIUM_IMPORT(cublasSetStream);
    CURIUM_IMPORT(cublasSetWorkspace);
  };

  void check(cublasStatus_t status, std::string_view action) const;

  const Context& context_;
  Functions functions_{open_toolkit_library("libcublas.so")};
  std::unique_ptr<cublasContext, decltype(Functions::cublasDestroy)> handle_{nullptr, functions_.cublasDestroy};
};

/// cuBLAS on the context's stream. Throws DeviceError, with the cure, if it is missing.
std::unique_ptr<Blas> open_cublas(const Context& context, DevicePool* pool);

}  // namespace curium::detail::cuda
