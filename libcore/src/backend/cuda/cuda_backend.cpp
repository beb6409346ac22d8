#include <algorithm>

#include "backend/backend.hpp"
#include "backend/cuda/algorithms.hpp"
#include "backend/cuda/context.hpp"
#include "backend/cuda/cublas.hpp"
#include "backend/cuda/device_pool.hpp"
#include "backend/cuda/launcher.hpp"
#include "runtime/caller.hpp"

namespace curium::detail {
namespace {

using namespace cuda;

bool is_pinned(const std::byte* host) {
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned int type = 0;  // left so for memory that the driver does not know
  void* answer = &type;
  check(driver().cuPointerGetAttributes(1, &attribute, &answer, device_address(host)), "copy to the GPU");
  return type != 0;
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int index) : context_(index), pool_(context_), launcher_(context_, allocate_workspace()) {
    void* staging = nullptr;
    check(context_.bind().cuMemAllocHost(&staging, long_copy_bytes), "allocate pinned memory");
    staging_.reset(static_cast<std::byte*>(staging));
  }

  std::int64_t capacity() const override {
    std::size_t bytes = 0;
    check(driver().cuDeviceTotalMem(&bytes, context_.device()), "query the GPU");
    return static_cast<std::int64_t>(bytes);
  }

  std::byte* allocate(std::int64_t bytes) override { return pool_.allocate(bytes); }
  void deallocate(std::byte* data, std::int64_t /*bytes*/) noexcept override { pool_.deallocate(data); }

  void upload(std::byte* destination, std::span<const std::byte> source) override {
    if (source.size() > long_copy_bytes) before_blocking();
    const Driver& functions = context_.bind();
    check(functions.cuMemcpyHtoDAsync(device_address(destination), source.data(), source.size(), context_.stream()),
          "copy to the GPU");

    // The driver has staged pageable memory by now, but reads pinned memory when the copy's turn comes.
    if (is_pinned(source.data())) check(functions.cuStreamSynchronize(context_.stream()), "copy to the GPU");
  }

  /// A short copy goes through pinned memory, so that only `wait` waits.
  void download(std::span<std::byte> destination, const std::byte* source) override {
    const bool is_long = destination.size() > long_copy_bytes;
    if (is_long) before_blocking();
    std::byte* const landing = is_long ? destination.data() : staging_.get();
    check(context_.bind().cuMemcpyDtoHAsync(landing, device_address(source), destination.size(), context_.stream()),
          "copy from the GPU");
    context_.wait();
    if (!is_long) std::copy_n(landing, destination.size(), destination.data());
  }

  void run(const Kernel& kernel) override { launcher_.launch(kernel); }

  Algorithms& algorithms() override { return *algorithms_; }

  void synchronize() override {
    if (!is_forked_child()) context_.wait();
  }

  Blas& blas() override {
    if (!blas_) blas_ = open_cublas(context_);
    return *blas_;
  }

 private:
  /// It lasts as long as the pool.
  std::byte* allocate_workspace() {
    std::byte* const workspace = pool_.allocate(Launcher::workspace_bytes);
    if (workspace == nullptr)
      fail<OutOfMemoryError>("cannot start on the GPU: it has no {} bytes free", Launcher::workspace_bytes);
    return workspace;
  }

  Context context_;
  DevicePool pool_;
  Launcher launcher_;
  std::unique_ptr<Algorithms> algorithms_ = make_algorithms(context_);
  std::unique_ptr<Blas> blas_;
  Owned<std::byte*, &Driver::cuMemFreeHost> staging_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(int index) {
  before_blocking();
  return std::make_unique<CudaBackend>(index);
}

}  // namespace curium::detail
