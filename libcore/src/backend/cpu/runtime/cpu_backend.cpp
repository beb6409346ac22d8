
#include <algorithm>

#include "backend/cpu/algorithms/algorithms.hpp"
#include "backend/cpu/interpreter/passes.hpp"
#include "backend/cpu/libraries/fftw.hpp"
#include "backend/cpu/libraries/lapack.hpp"
#include "backend/cpu/libraries/openblas.hpp"
#include "backend/cpu/runtime/host_pool.hpp"
#include "backend/cpu/runtime/host_stream.hpp"
#include "curium/error.hpp"
#include "device/backend.hpp"
#include "device/caller.hpp"
#include "device/opened.hpp"
#include "device/work.hpp"
#include "support/memory_limit.hpp"

namespace curium::detail {
namespace {

/// Cheap steps times points: about a millisecond's work.
constexpr std::int64_t long_pass = std::int64_t{1} << 21;

/// In cheap steps.
std::int64_t cost_of_a_point(const Kernel& kernel) {
  std::int64_t total = 0;
  for (const Step& step : kernel.steps) {
    const bool is_costly =
        step.kind == Step::Kind::Random || (step.kind == Step::Kind::Apply && rule_of(step.op).cost == Cost::Costly);
    total += !is_costly ? 1 : is_complex(step.dtype) ? 128 : 16;
  }
  return total;
}

class CpuBackend final : public Backend {
 public:
  std::int64_t capacity() const override { return capacity_; }

  std::byte* allocate(std::int64_t bytes) override { return pool_.allocate(bytes); }
  void deallocate(std::byte* data, std::int64_t bytes, BackendStream& /*stream*/) noexcept override {
    pool_.deallocate(data, bytes);
  }
  void release_memory() override { pool_.release(); }

  std::shared_ptr<BackendStream> make_stream() override { return std::make_shared<cpu::HostStream>(); }
  void use(BackendStream& /*stream*/) override {}

  void upload(std::byte* destination, std::span<const std::byte> source) override {
    if (source.size() > long_copy_bytes) before_blocking();
    const PassProbe probe(Device::cpu().index(), [&] { return copy_work("host", "host", std::ssize(source)); });
    std::ranges::copy(source, destination);
  }

  void download(std::span<std::byte> destination, const std::byte* source) override {
    upload(destination.data(), {source, destination.size()});
  }

  void run(const Kernel& kernel, const UpcomingKernels* /*upcoming*/) override {
    if (kernel.size() * cost_of_a_point(kernel) > long_pass) before_blocking();
    const PassProbe probe(Device::cpu().index(), [&] { return work_of(kernel); });
    if (kernel.reduction) {
      cpu::run_reduction(kernel, *kernel.reduction, workers_);
    } else {
      cpu::run_map(kernel, workers_);
    }
  }

  Algorithms& algorithms() override { return *algorithms_; }

  void synchronize() override {}

  Blas& blas(DType /*dtype*/) override { return opened(blas_, "OpenBLAS", cpu::open_openblas); }
  Lapack& lapack() override { return opened(lapack_, "LAPACK", cpu::open_lapack); }
  Fourier& fourier() override {
    return opened(fourier_, "FFTW", [&] { return cpu::open_fftw(workers_.pool()); });
  }

  RandomEngines& random_engines() override {
    throw DeviceError("cuRAND's engines run on a GPU, not on the CPU; the default engine, Philox, runs on both");
  }

  Programs& programs() override { throw DeviceError("CUDA kernels run on a GPU, not on the CPU"); }

 private:
  std::int64_t capacity_ = host_memory_bytes();
  cpu::HostPool pool_{within_memory_limit(capacity_)};
  cpu::Workers workers_;
  std::unique_ptr<Algorithms> algorithms_ = cpu::make_algorithms(workers_);
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<Lapack> lapack_;
  std::unique_ptr<Fourier> fourier_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace curium::detail
