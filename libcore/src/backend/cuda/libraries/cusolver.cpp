// LAPACK from cuSOLVER, and from cuBLAS for triangles and for stacks of small matrices.

#include "backend/cuda/libraries/cusolver.hpp"

#include <cusolverDn.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "backend/cuda/libraries/cublas.hpp"
#include "device/caller.hpp"
#include "types/element_types.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cuda {
namespace {

/// The four versions of a function. They differ only in what their pointers point to, so each is called as the one
/// for doubles. The names have `{}` for the type's letter.
template <class Function>
class Typed {
 public:
  Typed(const SharedLibrary& library, const char* real_name, const char* complex_name = nullptr) {
    for (std::size_t i = 0; i < versions_.size(); ++i) {
      const char* name = i >= 2 && complex_name != nullptr ? complex_name : real_name;
      versions_[i] = library.find<Function>(message(name, "SDCZ"[i]).c_str());
    }
  }

  Function* operator[](DType dtype) const { return versions_[lapack_type_index(dtype)]; }

 private:
  std::array<Function*, 4> versions_ = {};
};

double* elements(std::byte* data) { return reinterpret_cast<double*>(data); }
const double* elements(const std::byte* data) { return reinterpret_cast<const double*>(data); }
const double* factor(const Element& number) { return reinterpret_cast<const double*>(&number); }

struct SolverFunctions {
  SharedLibrary library;
  CURIUM_IMPORT(cusolverDnCreate);
  CURIUM_IMPORT(cusolverDnCreateParams);
  CURIUM_IMPORT(cusolverDnDestroy);
  CURIUM_IMPORT(cusolverDnDestroyParams);
  CURIUM_IMPORT(cusolverDnSetStream);
  CURIUM_IMPORT_IF_PRESENT(cusolverDnXgeev);
  CURIUM_IMPORT_IF_PRESENT(cusolverDnXgeev_bufferSize);
  CURIUM_IMPORT(cusolverDnXgeqrf);
  CURIUM_IMPORT(cusolverDnXgeqrf_bufferSize);
  CURIUM_IMPORT(cusolverDnXgesvd);
  CURIUM_IMPORT(cusolverDnXgesvd_bufferSize);
  CURIUM_IMPORT(cusolverDnXgesvdp);
  CURIUM_IMPORT(cusolverDnXgesvdp_bufferSize);
  CURIUM_IMPORT(cusolverDnXpotrf);
  CURIUM_IMPORT(cusolverDnXpotrf_bufferSize);
  CURIUM_IMPORT(cusolverDnXsyevd);
  CURIUM_IMPORT(cusolverDnXsyevd_bufferSize);
  Typed<decltype(cusolverDnDgetrf)> getrf{library, "cusolverDn{}getrf"};
  Typed<decltype(cusolverDnDgetrf_bufferSize)> getrf_size{library, "cusolverDn{}getrf_bufferSize"};
  Typed<decltype(cusolverDnDgetrs)> getrs{library, "cusolverDn{}getrs"};
  Typed<decltype(cusolverDnDorgqr)> orgqr{library, "cusolverDn{}orgqr", "cusolverDn{}ungqr"};
  Typed<decltype(cusolverDnDorgqr_bufferSize)> orgqr_size{library, "cusolverDn{}orgqr_bufferSize",
                                                          "cusolverDn{}ungqr_bufferSize"};
  Typed<decltype(cusolverDnDpotrfBatched)> potrf_batched{library, "cusolverDn{}potrfBatched"};
  Typed<decltype(cusolverDnDsytrf)> sytrf{library, "cusolverDn{}sytrf"};
  Typed<decltype(cusolverDnDsytrf_bufferSize)> sytrf_size{library, "cusolverDn{}sytrf_bufferSize"};
};

struct BlasFunctions {
  SharedLibrary library;
  Typed<decltype(cublasDgeam)> geam{library, "cublas{}geam"};
  Typed<decltype(cublasDgetrfBatched)> getrf_batched{library, "cublas{}getrfBatched"};
  Typed<decltype(cublasDgetrsBatched)> getrs_batched{library, "cublas{}getrsBatched"};
  Typed<decltype(cublasDtrsm_v2)> trsm{library, "cublas{}trsm_v2"};
};

constexpr std::string_view factorising = "factorise a matrix";
constexpr std::string_view solving = "solve a linear system";
constexpr std::string_view finding_singular_values = "find singular values";
constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

/// Below this, the polar decomposition is no faster than QR iteration.
constexpr int least_polar_columns = 64;

void check_status(cusolverStatus_t status, std::string_view action) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  if (status == CUSOLVER_STATUS_ALLOC_FAILED) fail<OutOfMemoryError>("cannot {}: the GPU is out of memory", action);
  fail<DeviceError>("cannot {}: cuSOLVER failed with status {}", action, static_cast<int>(status));
}

cusolverEigMode_t vectors_if(bool wanted) { return wanted ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR; }

/// A batched routine gives each matrix little of the GPU, so a few large ones are better taken in turn.
bool is_batched(const Matrices& a) { return a.count > 1 && a.rows <= 32 * a.count; }

/// Calls `run(first, count)` on parts of a stack that fit the second dimension of a grid.
template <class Run>
void in_batches(const Matrices& a, Run run) {
  constexpr std::int64_t most = 65535;
  for (std::int64_t first = 0; first < a.count; first += most)
    run(first, static_cast<int>(std::min(most, a.count - first)));
}

class Cusolver final : public Lapack {
 public:
  explicit Cusolver(const Context& context) : context_(context) {
    cusolverDnHandle_t handle = nullptr;
    check_status(solver_.cusolverDnCreate(&handle), "start cuSOLVER");
    handle_.reset(handle);
    cusolverDnParams_t params = nullptr;
    check_status(solver_.cusolverDnCreateParams(&params), "start cuSOLVER");
    params_.reset(params);
  }

  void getrf(const Matrices& a, std::int32_t* pivots, Workspace& work) override {
    int* const info = work.take<int>(a.count);
    if (is_batched(a)) {
      double** const each = addresses(a, work);
      return in_batches(a, [&](std::int64_t first, int count) {
        cublas_.call(factorising, blas_.getrf_batched[a.dtype], a.rows, each + first, a.rows, pivots + (first * a.rows),
                     info + first, count);
      });
    }
    int length = 0;
    call(factorising, solver_.getrf_size[a.dtype], a.rows, a.columns, elements(a.data), a.rows, &length);
    double* const array = work_array(work, a.dtype, length);
    for (std::int64_t i = 0; i < a.count; ++i) {
      call(factorising, solver_.getrf[a.dtype], a.rows, a.columns, elements(a[i].data), a.rows, array,
           pivots + (i * a.rows), info + i);
    }
  }

  void getrs(linalg::Transform transform, const Matrices& lu, const std::int32_t* pivots, const Matrices& b,
             Workspace& work) override {
    const cublasOperation_t operation = std::array{CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}[static_cast<int>(transform)];
    const int n = lu.rows;
    if (is_batched(lu)) {
      double** const each_lu = addresses(lu, work);
      double** const each_b = addresses(b, work);
      return in_batches(lu, [&](std::int64_t first, int count) {
        int info = 0;
        cublas_.call(solving, blas_.getrs_batched[lu.dtype], operation, n, b.columns, each_lu + first, n,
                     pivots + (first * n), each_b + first, n, &info, count);
      });
    }
    int* const info = work.take<int>(1);
    for (std::int64_t i = 0; i < lu.count; ++i) {
      call(solving, solver_.getrs[lu.dtype], operation, n, b.columns, elements(lu[i].data), n, pivots + (i * n),
           elements(b[i].data), n, info);
    }
  }

  void potrf(const Matrices& a, std::int32_t* info, Workspace& work) override {
    if (is_batched(a)) {
      double** const each = addresses(a, work);
      return in_batches(a, [&](std::int64_t first, int count) {
        call(factorising, solver_.potrf_batched[a.dtype], lower, a.rows, each + first, a.rows, info + first, count);
      });
    }
    const cudaDataType type = data_type(a.dtype);
    for (std::int64_t i = 0; i < a.count; ++i) {
      call_with_buffers(factorising, solver_.cusolverDnXpotrf_bufferSize, solver_.cusolverDnXpotrf, work, info + i,
                        lower, a.rows, type, a[i].data, a.rows, type);
    }
  }

  void trsm(linalg::Triangle triangle, const BlasMatrices& a, const Matrices& b, Workspace& /*work*/) override {
    const Element one = to_element(1, b.dtype);
    cublas_.call(solving, blas_.trsm[b.dtype], CUBLAS_SIDE_LEFT,
                 is_stored_lower(triangle, a) ? lower : CUBLAS_FILL_MODE_UPPER,
                 a.is_transposed ? CUBLAS_OP_N : CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, b.rows, b.columns, factor(one),
                 elements(a.data), a.leading, elements(b.data), b.rows);
  }

  bool scales_its_input() const override { return false; }

  bool has_hetrf() const override { return false; }

  void sytrf(bool /*hermitian*/, const Matrices& a, std::int32_t* pivots, Workspace& work) override {
    clear(reinterpret_cast<std::byte*>(pivots), bytes_of(a.rows, DType::Int32));
    int length = 0;
    call(factorising, solver_.sytrf_size[a.dtype], a.rows, elements(a.data), a.rows, &length);
    call(factorising, solver_.sytrf[a.dtype], lower, a.rows, elements(a.data), a.rows, pivots,
         elements(cleared(work, bytes_of(std::max(length, 1), a.dtype))), length, work.take<int>(1));
  }

  void geqrf(const Matrices& a, std::byte* scales, Workspace& work) override {
    const cudaDataType type = data_type(a.dtype);
    call_with_buffers(factorising, solver_.cusolverDnXgeqrf_bufferSize, solver_.cusolverDnXgeqrf, work,
                      work.take<int>(1), a.rows, a.columns, type, a.data, a.rows, type, scales, type);
  }

  void orgqr(const Matrices& a, int reflectors, const std::byte* scales, Workspace& work) override {
    int length = 0;
    call(factorising, solver_.orgqr_size[a.dtype], a.rows, a.columns, reflectors, elements(a.data), a.rows,
         elements(scales), &length);
    call(factorising, solver_.orgqr[a.dtype], a.rows, a.columns, reflectors, elements(a.data), a.rows, elements(scales),
         work_array(work, a.dtype, length), length, work.take<int>(1));
  }

  void gesvd(linalg::SvdDriver method, const Matrices& a, std::byte* values, const Matrices& u, const Matrices& vt,
             std::int32_t* info, Workspace& work) override {
    const bool tries_polar =
        method == linalg::SvdDriver::DivideAndConquer && u.data != nullptr && a.columns >= least_polar_columns;
    if (tries_polar && polar_svd(a, values, u, vt, info, work)) return;
    clear(values, bytes_of(a.columns, real_type(a.dtype)));
    const signed char vectors_job = u.columns == a.rows ? 'A' : 'S';
    const signed char job = u.data != nullptr ? vectors_job : 'N';
    const cudaDataType type = data_type(a.dtype);
    call_with_buffers(finding_singular_values, solver_.cusolverDnXgesvd_bufferSize, solver_.cusolverDnXgesvd, work,
                      info, job, job, a.rows, a.columns, type, a.data, a.rows, data_type(real_type(a.dtype)), values,
                      type, u.data, a.rows, type, vt.data, a.columns, type);
  }

  void syevd(bool wants_vectors, const Matrices& a, std::byte* values, std::int32_t* info, Workspace& work) override {
    const cudaDataType type = data_type(a.dtype);
    call_with_buffers("find eigenvalues", solver_.cusolverDnXsyevd_bufferSize, solver_.cusolverDnXsyevd, work, info,
                      vectors_if(wants_vectors), lower, a.rows, type, a.data, a.rows, data_type(real_type(a.dtype)),
                      values, type);
  }

  bool has_left_eigenvectors() const override { return false; }

  void geev(const Matrices& a, std::byte* values, const Matrices& /*left*/, const Matrices& right, std::int32_t* info,
            Workspace& work) override {
    if (solver_.cusolverDnXgeev == nullptr) {
      throw DeviceError(
          "cannot find the eigenvalues of a general matrix: this cuSOLVER has no cusolverDnXgeev; "
          "install CUDA 12.6 Update 2 or later, or move the matrix to the CPU");
    }
    const cudaDataType type = data_type(a.dtype);
    const int n = a.rows;
    clear(values, bytes_of(n, complex_type(a.dtype)));
    clear(right.data, right.bytes_each());
    call_with_buffers("find eigenvalues", solver_.cusolverDnXgeev_bufferSize, solver_.cusolverDnXgeev, work, info,
                      vectors_if(false), vectors_if(right.data != nullptr), n, type, a.data, n,
                      data_type(complex_type(a.dtype)), values, type, nullptr, n, type, right.data, n, type);
  }

 private:
  /// Calls a function on the context's stream. `action` completes "cannot ...".
  template <class Function, class... Arguments>
  void call(std::string_view action, Function function, Arguments... arguments) const {
    context_.bind();
    check_status(solver_.cusolverDnSetStream(handle_.get(), context_.stream()), action);
    check_status(function(handle_.get(), arguments...), action);
  }

  /// Some routines read memory that they have yet to write, and no result may depend on what was there.
  void clear(std::byte* data, std::int64_t bytes) const {
    if (bytes > 0)
      check(context_.bind().cuMemsetD8Async(device_address(data), 0, bytes, context_.stream()), "clear GPU memory");
  }

  std::byte* cleared(Workspace& work, std::int64_t bytes) const {
    std::byte* const data = work.take(bytes);
    clear(data, bytes);
    return data;
  }

  /// Calls a function of the 64-bit interface, with the buffers that `measure` asks for.
  template <class Measure, class Function, class... Arguments>
  void call_with_buffers(std::string_view action, Measure measure, Function function, Workspace& work, int* info,
                         Arguments... arguments) const {
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    call(action, measure, params_.get(), arguments..., &device_bytes, &host_bytes);
    std::vector<std::byte> host(host_bytes);
    call(action, function, params_.get(), arguments..., cleared(work, static_cast<std::int64_t>(device_bytes)),
         device_bytes, host.data(), host_bytes, info);
    if (!host.empty()) check(driver().cuStreamSynchronize(context_.stream()), action);
  }

  /// The SVD from the polar decomposition and an eigensolver that divides and conquers. That perturbs a matrix that is
  /// nearly singular, so it works on a copy, and says whether its results can be kept.
  bool polar_svd(const Matrices& a, std::byte* values, const Matrices& u, const Matrices& vt, int* info,
                 Workspace& work) const {
    const int m = a.rows;
    const int n = a.columns;
    std::byte* const copy = work.take(a.bytes_each());
    std::byte* const v = work.take(vt.bytes_each());
    check(
        context_.bind().cuMemcpyAsync(device_address(copy), device_address(a.data), a.bytes_each(), context_.stream()),
        finding_singular_values);

    double perturbation = 0;
    const auto gesvdp = [&](auto... arguments) { return solver_.cusolverDnXgesvdp(arguments..., &perturbation); };
    const cudaDataType type = data_type(a.dtype);
    const int is_economic = u.columns == m ? 0 : 1;
    call_with_buffers(finding_singular_values, solver_.cusolverDnXgesvdp_bufferSize, gesvdp, work, info,
                      vectors_if(true), is_economic, m, n, type, copy, m, data_type(real_type(a.dtype)), values, type,
                      u.data, m, type, v, n, type);
    int status = 0;
    check(driver().cuMemcpyDtoHAsync(&status, device_address(reinterpret_cast<std::byte*>(info)), sizeof status,
                                     context_.stream()),
          finding_singular_values);
    context_.wait();
    if (status != 0 || perturbation != 0) return false;

    const Element one = to_element(1, a.dtype);
    const Element zero = to_element(0, a.dtype);
    cublas_.call(finding_singular_values, blas_.geam[a.dtype], CUBLAS_OP_C, CUBLAS_OP_N, n, n, factor(one), elements(v),
                 n, factor(zero), elements(vt.data), n, elements(vt.data), n);
    return true;
  }

  static double* work_array(Workspace& work, DType dtype, int length) {
    return elements(work.take(bytes_of(std::max(length, 1), dtype)));
  }

  /// The address of each matrix, in device memory.
  double** addresses(const Matrices& a, Workspace& work) const {
    std::vector<std::byte*> list(a.count);
    const std::int64_t step = a.bytes_each();
    for (std::int64_t i = 0; i < a.count; ++i) list[i] = a.data + (i * step);
    const std::int64_t bytes = bytes_of(a.count, DType::UInt64);
    std::byte* const copy = work.take(bytes);
    check(context_.bind().cuMemcpyHtoDAsync(device_address(copy), static_cast<const void*>(list.data()), bytes,
                                            context_.stream()),
          "copy to the GPU");
    return reinterpret_cast<double**>(copy);
  }

  const Context& context_;
  CublasHandle cublas_{context_};
  BlasFunctions blas_{cublas_.library()};
  SolverFunctions solver_{open_toolkit_library("libcusolver.so")};
  std::unique_ptr<cusolverDnContext, decltype(SolverFunctions::cusolverDnDestroy)> handle_{nullptr,
                                                                                           solver_.cusolverDnDestroy};
  std::unique_ptr<cusolverDnParams, decltype(SolverFunctions::cusolverDnDestroyParams)> params_{
      nullptr, solver_.cusolverDnDestroyParams};
};

}  // namespace

std::unique_ptr<Lapack> open_cusolver(const Context& context) {
  before_blocking();
  return std::make_unique<Cusolver>(context);
}

}  // namespace curium::detail::cuda
