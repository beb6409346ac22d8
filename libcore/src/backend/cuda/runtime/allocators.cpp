#include "backend/cuda/runtime/allocators.hpp"

#include <mutex>
#include <set>
#include <vector>

#include "device/caller.hpp"

namespace curium::detail::cuda {
namespace {

std::byte* allocated(CUresult result, CUdeviceptr address) {
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
  check(result, "allocate GPU memory");
  return as_pointer(address);
}

class StreamOrderedAllocator final : public Allocator {
 public:
  StreamOrderedAllocator(const Context& context, std::int64_t limit) : context_(context) {
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, context.device()};
    CUmemoryPool pool = nullptr;
    check(context.bind().cuMemPoolCreate(&pool, &properties), "create a memory pool");
    pool_.reset(pool);

    // By default the pool would hand its memory back at every synchronisation.
    cuuint64_t retained = limit;
    check(driver().cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &retained), "create a memory pool");
  }

  std::byte* allocate(std::int64_t bytes) override {
    CUdeviceptr address = 0;
    const CUresult result = context_.bind().cuMemAllocFromPoolAsync(&address, bytes, pool_.get(), context_.stream());
    return allocated(result, address);
  }

  void deallocate(std::byte* data, CUstream stream) override {
    context_.bind().cuMemFreeAsync(device_address(data), stream);
  }

  void trim() override { check(context_.bind().cuMemPoolTrimTo(pool_.get(), 0), "trim the memory pool"); }

  void open_to(CUdevice peer) override {
    if (!peers_.insert(peer).second) return;
    int is_linked = 0;
    check(context_.bind().cuDeviceCanAccessPeer(&is_linked, peer, context_.device()), "query the GPU");
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, peer}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    if (is_linked != 0) check(driver().cuMemPoolSetAccess(pool_.get(), &access, 1), "link two GPUs");
  }

 private:
  const Context& context_;
  std::set<CUdevice> peers_;
  Owned<CUmemoryPool, &Driver::cuMemPoolDestroy> pool_;
};

class PlainAllocator final : public Allocator {
 public:
  explicit PlainAllocator(const Context& context) : context_(context) {}

  std::byte* allocate(std::int64_t bytes) override {
    if (has_retired()) {
      before_blocking();
      trim();
    }
    CUdeviceptr address = 0;
    const CUresult result = context_.bind().cuMemAlloc(&address, bytes);
    return allocated(result, address);
  }

  void deallocate(std::byte* data, CUstream /*stream*/) override {
    const std::lock_guard held(mutex_);
    retired_.push_back(data);
  }

  void trim() override {
    std::vector<std::byte*> buffers;
    {
      const std::lock_guard held(mutex_);
      buffers.swap(retired_);
    }
    if (buffers.empty()) return;
    check(context_.bind().cuCtxSynchronize(), "finish the GPU's work");
    for (std::byte* const data : buffers) check(driver().cuMemFree(device_address(data)), "free GPU memory");
  }

  /// Such GPUs are virtual, and have no links.
  void open_to(CUdevice /*peer*/) override {}

 private:
  bool has_retired() {
    const std::lock_guard held(mutex_);
    return !retired_.empty();
  }

  const Context& context_;
  std::mutex mutex_;
  std::vector<std::byte*> retired_;
};

}  // namespace

bool has_memory_pools(const Context& context) {
  int answer = 0;
  check(driver().cuDeviceGetAttribute(&answer, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, context.device()),
        "query the GPU");
  return answer != 0;
}

std::unique_ptr<Allocator> make_stream_ordered_allocator(const Context& context, std::int64_t limit) {
  return std::make_unique<StreamOrderedAllocator>(context, limit);
}

std::unique_ptr<Allocator> make_plain_allocator(const Context& context) {
  return std::make_unique<PlainAllocator>(context);
}

}  // namespace curium::detail::cuda
