#include "backend/cuda/libraries/cublas.hpp"

#include "backend/cuda/libraries/cublaslt.hpp"
#include "backend/cuda/runtime/device_pool.hpp"
#include "device/caller.hpp"
#include "support/lazy.hpp"
#include "types/element_types.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cuda {
namespace {

/// No TF32 unless a call asks for it, and no partial sum rounded to a half type.
constexpr unsigned math_mode = CUBLAS_DEFAULT_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;

/// Memory for one product. Streams that share cuBLAS's own get whichever algorithm it has room for at the time, so
/// their results would not repeat.
class ProductWorkspace {
 public:
  /// The default stream's is `kept` from one product to the next, which saves the host three calls of the driver.
  ProductWorkspace(DevicePool& pool, const Context& context, std::byte*& kept) : pool_(pool), context_(context) {
    if (context.capture != nullptr) {
      data_ = context.capture->branch_workspace(bytes);
    } else if (pool.recycles_in(context.stream())) {
      data_ = kept = kept != nullptr ? kept : pool.allocate(bytes);
    } else {
      data_ = own_ = pool.allocate(bytes);
    }
    if (data_ == nullptr) fail<OutOfMemoryError>("cannot multiply matrices: the GPU has no {} bytes to work in", bytes);
  }
  ~ProductWorkspace() {
    if (own_ != nullptr) pool_.recycle(own_, bytes, context_.stream());
  }
  ProductWorkspace(const ProductWorkspace&) = delete;
  ProductWorkspace& operator=(const ProductWorkspace&) = delete;

  std::span<std::byte> memory() const { return {data_, bytes}; }

 private:
  static constexpr std::int64_t bytes = std::int64_t{32} << 20;  // what NVIDIA recommends from sm_90 on

  DevicePool& pool_;
  const Context& context_;
  std::byte* data_ = nullptr;
  std::byte* own_ = nullptr;
};

class Cublas final : public Blas {
 public:
  Cublas(const Context& context, DevicePool& pool) : context_(context), pool_(pool) {}

  DType working_type(DType dtype) const override { return dtype; }

  /// cuBLAS is column-major, so it sees each matrix transposed, and is asked for `c' = b' a'`.
  void gemm(const Gemm& product) override {
    const auto& [dtype, m, n, k, count, a, b, c, allows_tf32, result_type, bias] = product;
    const ProductWorkspace workspace(pool_, context_, kept_workspace_);
    if (bias != nullptr) {
      CublasLt& biased = made_once(biased_, [&] { return std::make_unique<CublasLt>(context_); });
      return biased.gemm(product, workspace.memory());
    }
    const DType sum_type = is_integer(dtype) ? result_type : wide_type(dtype);
    const Element one = to_element(1, sum_type);
    const Element zero = to_element(0, sum_type);
    const cudaDataType type = data_type(dtype);
    const cublasComputeType_t compute = compute_type(dtype, allows_tf32);
    if (count == 1) {
      handle_.call_with(workspace.memory(), "multiply matrices", functions_.cublasGemmEx_64, operation_of(b),
                        operation_of(a), n, m, k, &one, b.data, type, b.leading, a.data, type, a.leading, &zero, c.data,
                        data_type(result_type), c.leading, compute, CUBLAS_GEMM_DEFAULT);
    } else {
      handle_.call_with(workspace.memory(), "multiply matrices", functions_.cublasGemmStridedBatchedEx_64,
                        operation_of(b), operation_of(a), n, m, k, &one, b.data, type, b.leading, b.stride, a.data,
                        type, a.leading, a.stride, &zero, c.data, data_type(result_type), c.leading, c.stride, count,
                        compute, CUBLAS_GEMM_DEFAULT);
    }
  }

 private:
  struct Functions {
    SharedLibrary library;
    CURIUM_IMPORT(cublasGemmEx_64);
    CURIUM_IMPORT(cublasGemmStridedBatchedEx_64);
  };

  const Context& context_;
  DevicePool& pool_;
  CublasHandle handle_{context_};
  Functions functions_{handle_.library()};
  std::unique_ptr<CublasLt> biased_;
  std::byte* kept_workspace_ = nullptr;  ///< it goes with the pool
};

}  // namespace

cublasOperation_t operation_of(const BlasMatrices& matrices) {
  return matrices.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

cublasComputeType_t compute_type(DType dtype, bool allows_tf32) {
  if (dtype == DType::Int8) return CUBLAS_COMPUTE_32I;
  if (real_type(dtype) == DType::DFloat) return CUBLAS_COMPUTE_64F;
  return allows_tf32 && real_type(dtype) == DType::SFloat ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

cudaDataType data_type(DType dtype) {
  switch (dtype) {
    case DType::Int8: return CUDA_R_8I;
    case DType::Int32: return CUDA_R_32I;
    case DType::HFloat: return CUDA_R_16F;
    case DType::BFloat: return CUDA_R_16BF;
    case DType::SFloat: return CUDA_R_32F;
    case DType::DFloat: return CUDA_R_64F;
    case DType::SComplex: return CUDA_C_32F;
    default: return CUDA_C_64F;
  }
}

CublasHandle::CublasHandle(const Context& context) : context_(context) {
  context_.bind();
  cublasHandle_t handle = nullptr;
  check(functions_.cublasCreate(&handle), "start cuBLAS");
  handle_.reset(handle);
  check(functions_.cublasSetMathMode(handle, static_cast<cublasMath_t>(math_mode)), "start cuBLAS");
}

void CublasHandle::check(cublasStatus_t status, std::string_view action) const {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) fail<OutOfMemoryError>("cannot {}: the GPU is out of memory", action);
  fail<DeviceError>("cannot {}: {}", action, functions_.cublasGetStatusString(status));
}

std::unique_ptr<Blas> open_cublas(const Context& context, DevicePool* pool) {
  before_blocking();
  return std::make_unique<Cublas>(context, *pool);
}

}  // namespace curium::detail::cuda
