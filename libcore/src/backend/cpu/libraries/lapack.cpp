// The LAPACK inside OpenBLAS, through its Fortran interface, which is the only one that every build has.

#include "backend/cpu/libraries/lapack.hpp"

#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <system_error>
#include <tuple>
#include <type_traits>
#include <utility>

#include "backend/cpu/libraries/openblas.hpp"
#include "device/caller.hpp"
#include "types/element_types.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cpu {
namespace {

/// For a routine with a side or a work array of that length: enough to lend the lock, unless the call was judged short.
double steps_at_least(int length) { return length >= 256 && caller().may_block ? 1 << 22 : 0; }

/// A Fortran routine. It takes numbers and letters by address, and then the length of each letter.
class Routine {
 public:
  explicit Routine(void (*address)()) : address_(address) {}

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    constexpr std::size_t letters = (std::size_t{std::is_same_v<Arguments, char>} + ...);
    const LongPass pass(steps_at_least(std::max({length_in(arguments)...})), LongPass::Cancelling::Impossible);
    call(std::make_index_sequence<letters>(), by_address(arguments)...);
  }

 private:
  static int length_in(int number) { return number; }
  static int length_in(auto /*other*/) { return 0; }

  static const void* by_address(const int& number) { return &number; }
  static const void* by_address(const char& letter) { return &letter; }
  static const void* by_address(const void* pointer) { return pointer; }

  template <std::size_t... Letters, class... Pointers>
  void call(std::index_sequence<Letters...> /*letters*/, Pointers... pointers) const {
    reinterpret_cast<void (*)(Pointers..., decltype(Letters)...)>(address_)(pointers..., (Letters * 0) + 1 ...);
  }

  void (*address_)();
};

/// LAPACK works out the lengths of its work arrays in 32 bits, and does not notice an overflow.
int checked_length(double length) {
  if (length <= INT32_MAX) return static_cast<int>(length);
  fail<RangeError>("the matrix is too large for OpenBLAS, whose work array would have {:.0f} elements, over {}", length,
                   INT32_MAX);
}

/// Calls `run(array, length)` once to ask for the best length of a work array for `a`, and again with such an array.
template <class Run>
void with_work_array(const Matrices& a, Workspace& work, Run run) {
  const DType dtype = a.dtype;
  Element best = to_element(0, dtype);
  run(&best, -1);
  // In single precision the answer may have been rounded down.
  const int length = checked_length(std::ceil(to_scalar(best, dtype).as<double>() * (1 + 0x1p-22)));
  run(work.take(bytes_of(length + spare_elements(dtype, std::max(a.rows, a.columns)), dtype)), length);
}

std::byte* take_reals(Workspace& work, DType dtype, std::int64_t count) {
  return work.take(bytes_of(count, real_type(dtype)));
}

/// From this many elements on, OpenBLAS shares getrf among its threads, by a recursion whose frames take over 500 KB
/// each. That overflows the stack of a Ruby thread or fiber.
constexpr std::int64_t least_parallel_getrf = 10'000;

/// Runs `work`, which must not throw, on a thread with a large stack.
template <class Work>
void on_deep_stack(Work work) {
  constexpr std::size_t stack_bytes = std::size_t{16} << 20;
  const auto start = [](void* argument) -> void* {
    (*static_cast<Work*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread = {};
  const int error = pthread_create(&thread, &attributes, start, &work);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail<DeviceError>("cannot start a thread for LAPACK: {}", std::generic_category().message(error));
  pthread_join(thread, nullptr);
}

char job_for(const Matrices& vectors) { return vectors.data != nullptr ? 'V' : 'N'; }

class OpenBlasLapack final : public Lapack {
 public:
  explicit OpenBlasLapack(SharedLibrary library) : library_(std::move(library)) {}

  void getrf(const Matrices& a, std::int32_t* pivots, Workspace& /*work*/) override {
    const Routine factor = find(a.dtype, "getrf");
    const auto factor_each = [&] {
      int info = 0;
      for (std::int64_t i = 0; i < a.count; ++i) {
        factor(a.rows, a.columns, a[i].data, a.rows, pivots + (i * a.rows), &info);
      }
    };
    if (std::int64_t{a.rows} * a.columns < least_parallel_getrf) return factor_each();
    const LongPass pass(steps_at_least(std::max(a.rows, a.columns)), LongPass::Cancelling::Impossible);
    on_deep_stack(factor_each);
  }

  void getrs(linalg::Transform transform, const Matrices& lu, const std::int32_t* pivots, const Matrices& b,
             Workspace& /*work*/) override {
    const Routine solve = find(lu.dtype, "getrs");
    const char letter = "NTC"[static_cast<int>(transform)];
    const int n = lu.rows;
    int info = 0;
    for (std::int64_t i = 0; i < lu.count; ++i) {
      solve(letter, n, b.columns, lu[i].data, n, pivots + (i * n), b[i].data, n, &info);
    }
  }

  void potrf(const Matrices& a, std::int32_t* info, Workspace& /*work*/) override {
    const Routine factor = find(a.dtype, "potrf");
    for (std::int64_t i = 0; i < a.count; ++i) factor('L', a.rows, a[i].data, a.rows, info + i);
  }

  void trsm(linalg::Triangle triangle, const BlasMatrices& a, const Matrices& b, Workspace& /*work*/) override {
    const Element one = to_element(1, b.dtype);
    find(b.dtype, "trsm")('L', is_stored_lower(triangle, a) ? 'L' : 'U', a.is_transposed ? 'N' : 'T', 'N', b.rows,
                          b.columns, &one, a.data, static_cast<int>(a.leading), b.data, b.rows);
  }

  bool scales_its_input() const override { return true; }

  bool has_hetrf() const override { return true; }

  void sytrf(bool hermitian, const Matrices& a, std::int32_t* pivots, Workspace& work) override {
    const Routine factor = find(a.dtype, hermitian ? "hetrf" : "sytrf");
    int info = 0;
    with_work_array(
        a, work, [&](void* array, int length) { factor('L', a.rows, a.data, a.rows, pivots, array, length, &info); });
  }

  void geqrf(const Matrices& a, std::byte* scales, Workspace& work) override {
    const Routine factor = find(a.dtype, "geqrf");
    int info = 0;
    with_work_array(a, work, [&](void* array, int length) {
      factor(a.rows, a.columns, a.data, a.rows, scales, array, length, &info);
    });
  }

  void orgqr(const Matrices& a, int reflectors, const std::byte* scales, Workspace& work) override {
    const Routine expand = find(a.dtype, is_complex(a.dtype) ? "ungqr" : "orgqr");
    int info = 0;
    with_work_array(a, work, [&](void* array, int length) {
      expand(a.rows, a.columns, reflectors, a.data, a.rows, scales, array, length, &info);
    });
  }

  void gesvd(linalg::SvdDriver driver, const Matrices& a, std::byte* values, const Matrices& u, const Matrices& vt,
             std::int32_t* info, Workspace& work) override {
    const int m = a.rows;
    const int n = a.columns;
    const bool wants_vectors = u.data != nullptr;
    const char vectors_job = u.columns == m ? 'A' : 'S';
    const char job = wants_vectors ? vectors_job : 'N';
    const auto run = [&](std::string_view name, auto jobs, auto... other_arrays) {
      with_work_array(a, work, [&](void* array, int length) {
        std::apply(find(a.dtype, name), std::tuple_cat(jobs, std::tuple(m, n, a.data, m, values, u.data, m, vt.data, n,
                                                                        array, length, other_arrays..., info)));
      });
    };

    const double square = wants_vectors ? static_cast<double>(n) * n : 0;
    if (driver == linalg::SvdDriver::QrIteration) {
      checked_length(square + (128.0 * n));
      if (!is_complex(a.dtype)) return run("gesvd", std::tuple(job, job));
      return run("gesvd", std::tuple(job, job), take_reals(work, a.dtype, std::int64_t{5} * n));
    }
    const int most = checked_length((5 * square) + (128.0 * n));
    int* const integers = work.take<int>(std::int64_t{8} * n);
    if (!is_complex(a.dtype)) return run("gesdd", std::tuple(job), integers);
    const std::int64_t reals = most + (wants_vectors ? std::int64_t{2} * m * n : 0);
    run("gesdd", std::tuple(job), take_reals(work, a.dtype, reals), integers);
  }

  void syevd(bool wants_vectors, const Matrices& a, std::byte* values, std::int32_t* info, Workspace& work) override {
    const int n = a.rows;
    const char job = wants_vectors ? 'V' : 'N';
    const int reals = checked_length(1 + (6.0 * n) + (wants_vectors ? 2.0 * n * n : 0));
    const int integers = 3 + (5 * n);
    int* const integer_array = work.take<int>(integers);
    std::byte* const real_array = is_complex(a.dtype) ? take_reals(work, a.dtype, reals) : nullptr;
    with_work_array(a, work, [&](void* array, int length) {
      if (is_complex(a.dtype)) {
        find(a.dtype, "heevd")(job, 'L', n, a.data, n, values, array, length, real_array, reals, integer_array,
                               integers, info);
      } else {
        find(a.dtype, "syevd")(job, 'L', n, a.data, n, values, array, length, integer_array, integers, info);
      }
    });
  }

  bool has_left_eigenvectors() const override { return true; }

  void geev(const Matrices& a, std::byte* values, const Matrices& left, const Matrices& right, std::int32_t* info,
            Workspace& work) override {
    const Routine solve = find(a.dtype, "geev");
    const int n = a.rows;
    std::byte* const reals = take_reals(work, a.dtype, std::int64_t{2} * n);
    if (is_complex(a.dtype)) {
      return with_work_array(a, work, [&](void* array, int length) {
        solve(job_for(left), job_for(right), n, a.data, n, values, left.data, n, right.data, n, array, length, reals,
              info);
      });
    }

    // The real routine gives all the real parts, and then all the imaginary ones.
    const std::size_t size = size_of(a.dtype);
    std::byte* const imaginaries = reals + (n * size);
    with_work_array(a, work, [&](void* array, int length) {
      solve(job_for(left), job_for(right), n, a.data, n, reals, imaginaries, left.data, n, right.data, n, array, length,
            info);
    });
    for (int i = 0; i < n; ++i) {
      values = std::copy_n(reals + (i * size), size, values);
      values = std::copy_n(imaginaries + (i * size), size, values);
    }
  }

 private:
  Routine find(DType dtype, std::string_view name) const {
    return Routine(library_.find<void()>(message("{}{}_", "sdcz"[lapack_type_index(dtype)], name).c_str()));
  }

  SharedLibrary library_;
};

}  // namespace

std::unique_ptr<Lapack> open_lapack(GuardForks guard_forks) {
  return std::make_unique<OpenBlasLapack>(openblas_library(guard_forks));
}

}  // namespace curium::detail::cpu
