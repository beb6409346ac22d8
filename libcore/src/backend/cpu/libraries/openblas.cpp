// OpenBLAS, through the CBLAS interface. That is declared here, so that building needs no BLAS.

#include "backend/cpu/libraries/openblas.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <thread>
#include <type_traits>
#include <vector>

#include "device/caller.hpp"
#include "support/environment.hpp"
#include "support/integers.hpp"
#include "support/required_library.hpp"
#include "support/shared_library.hpp"
#include "support/threads.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cpu {
namespace {

constexpr const char* soname = "libopenblas.so.0";

/// Multiplications: about a millisecond's work, if memory is what limits it.
constexpr double long_product = 1 << 22;
/// A LongPass's steps for a multiplication, if memory is what limits the product.
constexpr double steps_per_multiplication = 0.5;

/// One call of OpenBLAS cannot be cancelled, so a product is cut into calls of about this many multiplications, which
/// take some 50 ms.
std::int64_t multiplications_per_call() {
  static const auto count = static_cast<std::int64_t>(processor_count()) * 3 << 29;
  return count;
}

enum class Order : int { RowMajor = 101 };
enum class Transpose : int { No = 111, Yes = 112 };

Transpose transpose_if(bool condition) { return condition ? Transpose::Yes : Transpose::No; }

/// The routines for one element type.
template <class T>
class Routines {
 public:
  /// `prefix` is BLAS's letter for the type.
  Routines(const SharedLibrary& library, char prefix)
      : gemm_(library.find<GemmFunction>(message("cblas_{}gemm", prefix).c_str())),
        gemv_(library.find<GemvFunction>(message("cblas_{}gemv", prefix).c_str())) {}

  void multiply(const Gemm& product) const {
    const auto& [dtype, m, n, k, count, a, b, c, allows_tf32, result_type, bias] = product;
    for (std::int64_t i = 0; i < count; ++i) {
      // gemm would first copy the whole matrix into panels, which for one vector costs more than the product.
      if (n == 1) {
        apply(a.is_transposed, m, k, at(a, i), a.leading, at(b, i), b.is_transposed ? 1 : b.leading, at(c, i));
      } else if (m == 1) {
        apply(!b.is_transposed, n, k, at(b, i), b.leading, at(a, i), a.is_transposed ? a.leading : 1, at(c, i));
      } else {
        multiply_in_tiles(product, at(a, i), at(b, i), at(c, i));
      }
      throw_if_cancelled();
    }
  }

 private:
  void multiply_in_tiles(const Gemm& product, const T* left, const T* right, T* result) const {
    static constexpr std::int64_t unit = 256;
    const auto& [dtype, m, n, k, count, a, b, c, allows_tf32, result_type, bias] = product;
    // OpenBLAS walks the depth in blocks anyway, so a cut there costs least.
    const std::int64_t most = multiplications_per_call() * sizeof(double) / sizeof(T);
    const std::int64_t depth = std::min(k, std::max<std::int64_t>(most / (m * n * 3 * unit), 1) * 3 * unit);
    const std::int64_t area = (most / depth) + 1;
    const auto even_part = [](std::int64_t length, std::int64_t limit) {
      return round_up(divide_up(length, divide_up(length, std::max(limit, unit))), unit / 8);
    };
    const std::int64_t width = m * n <= area ? n : even_part(n, std::max<std::int64_t>(std::sqrt(area), area / m));
    const std::int64_t height = m * n <= area ? m : even_part(m, area / std::min(width, n));
    for (std::int64_t row = 0; row < m; row += height) {
      for (std::int64_t column = 0; column < n; column += width) {
        for (std::int64_t done = 0; done < k && !is_cancelled(); done += depth) {
          gemm_(Order::RowMajor, transpose_if(a.is_transposed), transpose_if(b.is_transposed),
                std::min(height, m - row), std::min(width, n - column), std::min(depth, k - done), factor(one),
                left + offset(a, row, done), a.leading, right + offset(b, done, column), b.leading,
                factor(done == 0 ? zero : one), result + row * c.leading + column, c.leading);
        }
      }
    }
  }

  /// CBLAS takes real factors by value, and complex ones by address.
  using Factor = std::conditional_t<std::is_floating_point_v<T>, T, const T*>;
  using GemmFunction = void(Order, Transpose, Transpose, int m, int n, int k, Factor alpha, const T* a, int lda,
                            const T* b, int ldb, Factor beta, T* c, int ldc);
  using GemvFunction = void(Order, Transpose, int m, int n, Factor alpha, const T* a, int lda, const T* x, int incx,
                            Factor beta, T* y, int incy);

  static constexpr T zero = 0;
  static constexpr T one = 1;

  static Factor factor(const T& value) {
    if constexpr (std::is_pointer_v<Factor>) {
      return &value;
    } else {
      return value;
    }
  }

  static std::int64_t offset(const BlasMatrices& matrices, std::int64_t row, std::int64_t column) {
    return matrices.is_transposed ? row + (column * matrices.leading) : (row * matrices.leading) + column;
  }

  static T* at(const BlasMatrices& batch, std::int64_t index) {
    return reinterpret_cast<T*>(batch.data) + (index * batch.stride);
  }

  /// `y = matrix x`, for a matrix of `rows` by `columns`.
  void apply(bool is_transposed, int rows, int columns, const T* matrix, int leading, const T* x, int step,
             T* y) const {
    // The complex kernels of 0.3.21 read one step past the end of `x`.
    std::vector<T> padded(std::is_floating_point_v<T> ? 0 : columns + 1);
    if (!padded.empty()) {
      for (std::int64_t i = 0; i < columns; ++i) padded[i] = x[i * step];
      x = padded.data();
      step = 1;
    }
    // Some releases scale `y` by a beta of 0, which would keep a NaN that the memory happened to hold.
    std::fill_n(y, rows, zero);
    gemv_(Order::RowMajor, transpose_if(is_transposed), is_transposed ? columns : rows, is_transposed ? rows : columns,
          factor(one), matrix, leading, x, step, factor(one), y, 1);
  }

  GemmFunction* gemm_;
  GemvFunction* gemv_;
};

class OpenBlas final : public Blas {
 public:
  explicit OpenBlas(const SharedLibrary& library)
      : sfloat_(library, 's'), dfloat_(library, 'd'), scomplex_(library, 'c'), dcomplex_(library, 'z') {}

  DType working_type(DType dtype) const override { return wide_type(dtype); }

  void gemm(const Gemm& product) override {
    const double multiplications = static_cast<double>(product.count * product.m * product.n) * product.k;
    if (multiplications > long_product) before_blocking();
    // Larger matrices reuse their elements, and are limited by arithmetic.
    const auto reuse =
        static_cast<double>(std::clamp<std::int64_t>(std::min({product.m, product.n, product.k}) / 16, 1, 16));
    const LongPass pass(steps_per_multiplication / reuse * multiplications);
    switch (product.dtype) {
      case DType::SFloat: return sfloat_.multiply(product);
      case DType::DFloat: return dfloat_.multiply(product);
      case DType::SComplex: return scomplex_.multiply(product);
      default: return dcomplex_.multiply(product);
    }
  }

 private:
  Routines<float> sfloat_;
  Routines<double> dfloat_;
  Routines<std::complex<float>> scomplex_;
  Routines<std::complex<double>> dcomplex_;
};

bool is_limited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/// The most that OpenBLAS will start.
std::int64_t thread_count() {
  const std::int64_t processors = std::min<std::int64_t>(std::thread::hardware_concurrency(), 64);
  for (const char* name : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const std::int64_t wanted = std::atoi(environment(name).value_or("").c_str());
    if (wanted > 0) return std::min(wanted, processors);
  }
  return processors;
}

/// OpenBLAS maps a buffer for each thread, and tries for ever if that fails.
void check_room_for_buffers() {
  constexpr std::int64_t library_bytes = std::int64_t{64} << 20;
  constexpr std::int64_t thread_bytes = std::int64_t{128 + 16} << 20;  // with its stack
  const std::int64_t bytes = library_bytes + (thread_count() * thread_bytes);
  void* const room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) {
    fail<OutOfMemoryError>(
        "OpenBLAS needs {} bytes of address space for {} threads, which the process's limit does not leave; "
        "raise it (ulimit -v), or lower OPENBLAS_NUM_THREADS",
        bytes, thread_count());
  }
  munmap(room, bytes);
}

SharedLibrary load_openblas(GuardForks guard_forks) {
  const bool may_lack_room = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
  if (may_lack_room) check_room_for_buffers();
  SharedLibrary library = required_library(soname, "install OpenBLAS (on Debian and Ubuntu, libopenblas0-pthread)");
  // The caller's buffer is mapped at its first use, and then kept. By then arrays may have taken the room.
  if (may_lack_room) library.find<void(void*)>("blas_memory_free")(library.find<void*(int)>("blas_memory_alloc")(0));
  // OpenBLAS stops its threads before a fork, which must not happen in the middle of a product.
  guard_forks();
  return library;
}

}  // namespace

SharedLibrary openblas_library(GuardForks guard_forks) {
  before_blocking();
  static const SharedLibrary library = load_openblas(guard_forks);
  return library;
}

std::unique_ptr<Blas> open_openblas(GuardForks guard_forks) {
  return std::make_unique<OpenBlas>(openblas_library(guard_forks));
}

}  // namespace curium::detail::cpu
