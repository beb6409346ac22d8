
#include <algorithm>

#include "backend/cpu/algorithms/algorithms.hpp"
#include "backend/cpu/algorithms/sparse_product.hpp"
#include "backend/cpu/interpreter/passes.hpp"
#include "backend/cpu/kernels/networks.hpp"
#include "backend/cpu/libraries/fftw.hpp"
#include "backend/cpu/libraries/lapack.hpp"
#include "backend/cpu/libraries/openblas.hpp"
#include "backend/cpu/runtime/host_graph.hpp"
#include "backend/cpu/runtime/host_pool.hpp"
#include "backend/cpu/runtime/host_stream.hpp"
#include "curium/error.hpp"
#include "device/backend.hpp"
#include "device/opened.hpp"
#include "device/process_group.hpp"
#include "ir/loop_nest.hpp"
#include "support/environment.hpp"
#include "support/memory_limit.hpp"

namespace curium::detail {
namespace {

/// In cheap steps.
std::int64_t cost_of_a_point(const Kernel& kernel) {
  std::int64_t total = 0;
  for (const Step& step : kernel.steps) {
    const bool is_costly =
        step.kind == Step::Kind::Random || (step.kind == Step::Kind::Apply && rule_of(step.op).cost == Cost::Costly);
    total += !is_costly ? 1 : is_complex(step.dtype) ? 128 : 16;
  }
  for (const ScalarCall& call : kernel.calls) total += std::ssize(call.routine->instructions);
  return total;
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(GuardForks guard_forks) : guard_forks_(guard_forks) {}

  /// Fusing reductions gains the CPU nothing, but lets tests check the plans that are made for a GPU.
  Capabilities capabilities() const override {
    const bool plans_as_gpu = environment_switch("CURIUM_PLAN_AS_GPU");
    return {.has_host_memory = true,
            .points_per_launch = plans_as_gpu ? 1 : 1 << 12,
            .nests_reductions = plans_as_gpu,
            .fuses_sibling_reductions = plans_as_gpu,
            .stages_reductions = plans_as_gpu,
            .scatters_in_order = !plans_as_gpu,
            .prefers_aligned_rows = plans_as_gpu,
            .launches_graphs = plans_as_gpu};
  }

  std::int64_t capacity() const override { return capacity_; }

  std::byte* allocate(std::int64_t bytes) override { return pool_.allocate(bytes); }
  void deallocate(std::byte* data, std::int64_t bytes, BackendStream& /*stream*/) noexcept override {
    pool_.deallocate(data, bytes);
  }
  void release_memory() override { pool_.release(); }

  std::shared_ptr<BackendStream> make_stream() override { return std::make_shared<cpu::HostStream>(); }
  void use(BackendStream& /*stream*/) override {}

  void start_upload(std::byte* destination, std::span<const std::byte> source) override {
    std::ranges::copy(source, destination);
  }
  void finish_upload(std::span<const std::byte> /*source*/) override {}

  void start_download(std::span<std::byte> destination, const std::byte* source) override {
    std::copy_n(source, destination.size(), destination.data());
  }
  void finish_download(std::span<std::byte> /*destination*/) override {}

  void copy_to_peer(Backend& /*peer*/, std::byte* /*destination*/, std::span<const std::byte> /*source*/) override {
    throw std::logic_error("the CPU has no peer");
  }

  void run(const Kernel& kernel) override {
    // A loop may take any time at even one point, so its caller must be able to cancel it.
    const LongPass pass(kernel.has_loop() ? HUGE_VAL
                                          : static_cast<double>(points_of(kernel)) * cost_of_a_point(kernel));
    cpu::run_kernel(kernel, workers_);
  }

  std::unique_ptr<Graph> make_graph(GraphWork work) override {
    return std::make_unique<cpu::HostGraph>(*this, std::move(work));
  }

  Algorithms& algorithms() override { return *algorithms_; }
  Networks& networks() override { return *networks_; }
  SparseBlas& sparse_blas() override { return *sparse_blas_; }

  void synchronize() override {}

  Blas& blas(DType /*dtype*/) override { return opened(blas_, "OpenBLAS", cpu::open_openblas, guard_forks_); }
  Lapack& lapack() override { return opened(lapack_, "LAPACK", cpu::open_lapack, guard_forks_); }
  Fourier& fourier() override {
    return opened(fourier_, "FFTW", [&] { return cpu::open_fftw(workers_.pool()); });
  }

  RandomEngines& random_engines() override {
    throw DeviceError("cuRAND's engines run on a GPU, not on the CPU; the default engine, Philox, runs on both");
  }

  Programs& programs() override { throw DeviceError("CUDA kernels run on a GPU, not on the CPU"); }

  Communicator& communicator(ProcessGroup& group) override { return group; }

 private:
  GuardForks guard_forks_;
  std::int64_t capacity_ = host_memory_bytes();
  cpu::HostPool pool_{within_memory_limit(capacity_)};
  cpu::Workers workers_;
  std::unique_ptr<Algorithms> algorithms_ = cpu::make_algorithms(workers_);
  std::unique_ptr<Networks> networks_ = cpu::make_networks(workers_.pool());
  std::unique_ptr<SparseBlas> sparse_blas_ = cpu::make_sparse_blas(workers_.pool());
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<Lapack> lapack_;
  std::unique_ptr<Fourier> fourier_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(GuardForks guard_forks) { return std::make_unique<CpuBackend>(guard_forks); }

}  // namespace curium::detail
