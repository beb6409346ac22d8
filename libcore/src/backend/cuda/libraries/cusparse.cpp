#include "backend/cuda/libraries/cusparse.hpp"

#include <cusparse.h>

#include "backend/cuda/libraries/cublas.hpp"
#include "support/toolkit.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {
namespace {

struct CusparseFunctions {
  SharedLibrary library;
  CURIUM_IMPORT(cusparseCreate);
  CURIUM_IMPORT(cusparseCreateConstCsr);
  CURIUM_IMPORT(cusparseCreateConstDnVec);
  CURIUM_IMPORT(cusparseCreateDnVec);
  CURIUM_IMPORT(cusparseDestroy);
  CURIUM_IMPORT(cusparseDestroyDnVec);
  CURIUM_IMPORT(cusparseDestroySpMat);
  CURIUM_IMPORT(cusparseGetErrorString);
  CURIUM_IMPORT(cusparseSetStream);
  CURIUM_IMPORT(cusparseSpMV);
  CURIUM_IMPORT(cusparseSpMV_bufferSize);
};

class Cusparse final : public SparseBlas {
 public:
  explicit Cusparse(const Context& context) : context_(context) {
    context_.bind();
    cusparseHandle_t handle = nullptr;
    check(functions_.cusparseCreate(&handle));
    handle_.reset(handle);
  }

  std::int64_t scratch_bytes(DType dtype, DType index_type, const SparsePass& pass) override {
    // Descriptors refuse null pointers, though nothing reads through these.
    Element unread;
    SparsePass placed = pass;
    placed.values = placed.indices = placed.offsets = placed.factor = placed.result = &unread;
    std::size_t bytes = 0;
    call(functions_.cusparseSpMV_bufferSize, dtype, index_type, placed, &bytes);
    return static_cast<std::int64_t>(bytes);
  }

  void multiply(DType dtype, DType index_type, const SparsePass& pass) override {
    call(functions_.cusparseSpMV, dtype, index_type, pass, pass.scratch);
  }

 private:
  template <class Handle, class Destroy>
  using Held = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

  /// The second algorithm is the one whose results repeat.
  void call(auto function, DType dtype, DType index_type, const SparsePass& pass, auto* last) {
    context_.bind();
    const cudaDataType type = data_type(dtype);
    const cusparseIndexType_t index = index_type == DType::Int32 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    const auto matrix = made<cusparseConstSpMatDescr_t>(
        functions_.cusparseCreateConstCsr, functions_.cusparseDestroySpMat, pass.rows, pass.columns, pass.entries,
        pass.offsets, pass.indices, pass.values, index, index, CUSPARSE_INDEX_BASE_ZERO, type);
    const auto factor = made<cusparseConstDnVecDescr_t>(
        functions_.cusparseCreateConstDnVec, functions_.cusparseDestroyDnVec, pass.columns, pass.factor, type);
    const auto result = made<cusparseDnVecDescr_t>(functions_.cusparseCreateDnVec, functions_.cusparseDestroyDnVec,
                                                   pass.rows, pass.result, type);
    const Element one = to_element(1, dtype);
    const Element zero = to_element(0, dtype);
    check(functions_.cusparseSetStream(handle_.get(), context_.stream()));
    check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), factor.get(), &zero,
                   result.get(), type, CUSPARSE_SPMV_CSR_ALG2, last));
  }

  template <class Handle, class Destroy>
  Held<Handle, Destroy> made(auto create, Destroy destroy, auto... arguments) const {
    Handle handle = nullptr;
    check(create(&handle, arguments...));
    return {handle, destroy};
  }

  void check(cusparseStatus_t status) const {
    if (status == CUSPARSE_STATUS_SUCCESS) return;
    if (status == CUSPARSE_STATUS_ALLOC_FAILED)
      throw OutOfMemoryError("cannot multiply by a sparse matrix: the GPU is out of memory");
    fail<DeviceError>("cannot multiply by a sparse matrix: {}", functions_.cusparseGetErrorString(status));
  }

  const Context& context_;
  CusparseFunctions functions_{open_toolkit_library("libcusparse.so.12")};
  Held<cusparseHandle_t, decltype(&cusparseDestroy)> handle_{nullptr, functions_.cusparseDestroy};
};

}  // namespace

std::unique_ptr<SparseBlas> open_cusparse(const Context& context) { return std::make_unique<Cusparse>(context); }

}  // namespace curium::detail::cuda
