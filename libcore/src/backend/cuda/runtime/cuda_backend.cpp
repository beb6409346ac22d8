#include <algorithm>

#include "backend/cuda/algorithms/algorithms.hpp"
#include "backend/cuda/algorithms/integer_product.hpp"
#include "backend/cuda/algorithms/sparse_product.hpp"
#include "backend/cuda/libraries/cublas.hpp"
#include "backend/cuda/libraries/cufft.hpp"
#include "backend/cuda/libraries/curand.hpp"
#include "backend/cuda/libraries/cusolver.hpp"
#include "backend/cuda/libraries/nccl.hpp"
#include "backend/cuda/networks/networks.hpp"
#include "backend/cuda/programs/programs.hpp"
#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/cuda_event.hpp"
#include "backend/cuda/runtime/cuda_graph.hpp"
#include "backend/cuda/runtime/cuda_stream.hpp"
#include "backend/cuda/runtime/device_pool.hpp"
#include "backend/cuda/runtime/launcher.hpp"
#include "device/backend.hpp"
#include "device/caller.hpp"
#include "device/kernel_choice.hpp"
#include "device/opened.hpp"
#include "device/probe.hpp"
#include "support/lazy.hpp"
#include "support/memory_limit.hpp"

namespace curium::detail {
namespace {

using namespace cuda;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int index) : context_(index) {}

  Capabilities capabilities() const override {
    return {.is_asynchronous = true,
            .points_per_launch = 1 << 19,
            .most_small_bytes = DevicePool::most_small_bytes,
            .nests_reductions = true,
            .fuses_sibling_reductions = true,
            .stages_reductions = true,
            .has_integer_gemm = true,
            .has_widening_gemm = true,
            .prefers_aligned_rows = true,
            .has_biased_gemm = true,
            .has_network_plans = true,
            .runs_cuda_source = true,
            .sums_across_ranks = true,
            .launches_graphs = true};
  }

  std::int64_t capacity() const override {
    std::size_t bytes = 0;
    check(driver().cuDeviceTotalMem(&bytes, context_.device()), "query the GPU");
    return static_cast<std::int64_t>(bytes);
  }

  std::byte* allocate(std::int64_t bytes) override { return pool_.allocate(bytes); }

  void deallocate(std::byte* data, std::int64_t bytes, BackendStream& stream) noexcept override {
    pool_.recycle(data, bytes, static_cast<CudaStream&>(stream).handle());
  }

  void release_memory() override {
    if (is_forked_child()) return;
    pool_.release();
    pinned_memory()->release();
  }

  std::shared_ptr<BackendStream> make_stream() override {
    // Each may come to hold some megabytes that no budget counts.
    constexpr std::int64_t streams_per_collection = 64;
    if ((context_.streams + 1) % streams_per_collection == 0 && caller().garbage == Cooperation::Garbage::Uncollected) {
      throw Retry(Retry::After::Collecting);
    }
    auto stream = std::make_shared<CudaStream>(context_, pool_);
    if (++context_.streams == 1) pool_.recycle_in(stream->handle());  // the default one
    return stream;
  }

  void use(BackendStream& stream) override {
    stream_ = &static_cast<CudaStream&>(stream);
    context_.use(stream_->handle());
  }

  void start_upload(std::byte* destination, std::span<const std::byte> source) override {
    check(
        context_.bind().cuMemcpyHtoDAsync(device_address(destination), source.data(), source.size(), context_.stream()),
        "copy to the GPU");
  }

  /// The driver has staged pageable memory by now, but reads pinned memory when the copy's turn comes.
  void finish_upload(std::span<const std::byte> source) override {
    if (memory_type_of(source.data()) == 0) return;
    const HostProbe probe(HostProbe::Kind::Wait, "wait for an upload");
    check(driver().cuStreamSynchronize(context_.stream()), "copy to the GPU");
  }

  /// A copy to pageable memory would block inside the driver, so a short one lands in pinned memory first.
  void start_download(std::span<std::byte> destination, const std::byte* source) override {
    std::byte* const landing = destination.size() > long_copy_bytes ? destination.data() : stream_->staging();
    check(context_.bind().cuMemcpyDtoHAsync(landing, device_address(source), destination.size(), context_.stream()),
          "copy from the GPU");
  }

  void finish_download(std::span<std::byte> destination) override {
    context_.wait();
    if (destination.size() <= long_copy_bytes) std::copy_n(stream_->staging(), destination.size(), destination.data());
  }

  void copy_to_peer(Backend& peer, std::byte* destination, std::span<const std::byte> source) override {
    auto& other = static_cast<CudaBackend&>(peer);
    other.pool_.open_to(context_.device());
    context_.wait_for_stream_of(other.context_);
    check(context_.bind().cuMemcpyPeerAsync(device_address(destination), other.context_.handle(),
                                            device_address(source.data()), context_.handle(), source.size(),
                                            context_.stream()),
          "copy between GPUs");
    other.context_.wait_for_stream_of(context_);
  }

  void run(const Kernel& kernel) override { launcher_.launch(kernel, *stream_); }

  std::unique_ptr<Graph> make_graph(GraphWork work) override {
    return capture_graph({context_, pool_, modules_, launcher_, stream_}, work);
  }

  Algorithms& algorithms() override { return *algorithms_; }
  Networks& networks() override { return *networks_; }
  SparseBlas& sparse_blas() override { return *sparse_blas_; }

  void synchronize() override {
    if (is_forked_child()) return;
    wait_for_every_stream();
    launcher_.finish_compiles();
  }

  Blas& blas(DType dtype) override {
    return is_integer(dtype) ? integer_blas_ : opened(blas_, "cuBLAS", open_cublas, context_, &pool_);
  }
  Lapack& lapack() override { return opened(lapack_, "cuSOLVER", open_cusolver, context_); }
  Fourier& fourier() override { return opened(fourier_, "cuFFT", open_cufft, context_); }
  RandomEngines& random_engines() override { return opened(random_engines_, "cuRAND", open_curand, context_); }
  Programs& programs() override {
    return made_once(programs_, [&] { return make_programs(context_); });
  }
  Communicator& communicator(ProcessGroup& group) override {
    return opened(communicator_, "NCCL", open_nccl, context_, &group);
  }

 private:
  void wait_for_every_stream() const {
    const HostProbe probe(HostProbe::Kind::Wait, "synchronize");
    if (context_.streams == 1) return context_.wait();
    std::make_shared<CudaEvent>(context_)->wait();
  }

  Context context_;
  DevicePool pool_{context_, within_memory_limit(capacity())};
  Modules modules_{context_};
  GenericKernels generic_{context_, modules_};
  Launcher launcher_{context_, modules_, generic_};
  BuiltinKernels builtins_{context_, modules_, generic_};
  CudaStream* stream_ = nullptr;
  std::unique_ptr<Algorithms> algorithms_ = make_algorithms(context_, builtins_);
  std::unique_ptr<Networks> networks_ = make_networks(context_, builtins_);
  std::unique_ptr<SparseBlas> sparse_blas_ = make_sparse_blas(context_, builtins_);
  IntegerBlas integer_blas_{builtins_};
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<Lapack> lapack_;
  std::unique_ptr<Fourier> fourier_;
  std::unique_ptr<RandomEngines> random_engines_;
  std::unique_ptr<Programs> programs_;
  std::unique_ptr<Communicator> communicator_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(int index, GuardForks guard_forks) {
  before_blocking();
  kernel_choice();  // which may be misspelt
  prepare_background();
  guard_forks();
  return std::make_unique<CudaBackend>(index);
}

}  // namespace curium::detail
