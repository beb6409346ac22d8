#include "backend/cuda/libraries/nccl.hpp"

#include <cstdlib>
#include <deque>
#include <future>

#include "backend/cuda/runtime/cuda_event.hpp"
#include "support/threads.hpp"
#include "support/toolkit.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cuda {
namespace {

// NCCL 2's ABI, since a toolkit comes without its header.
using NcclComm = struct NcclCommunicator*;
using NcclId = std::array<std::byte, 128>;
enum class NcclType : int {
  UInt8 = 1,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float32 = 7,
  Float64
};  // NOLINT(performance-enum-size)
constexpr int nccl_sum = 0;

struct NcclFunctions {
  SharedLibrary library;
  CURIUM_DECLARE(ncclAllGather, int(const void*, void*, std::size_t, NcclType, NcclComm, CUstream));
  CURIUM_DECLARE(ncclAllReduce, int(const void*, void*, std::size_t, NcclType, int, NcclComm, CUstream));
  CURIUM_DECLARE(ncclBroadcast, int(const void*, void*, std::size_t, NcclType, int, NcclComm, CUstream));
  CURIUM_DECLARE(ncclCommAbort, int(NcclComm));
  CURIUM_DECLARE(ncclCommGetAsyncError, int(NcclComm, int*));
  CURIUM_DECLARE(ncclCommInitRank, int(NcclComm*, int, NcclId, int));
  CURIUM_DECLARE(ncclGetErrorString, const char*(int));
  CURIUM_DECLARE(ncclGetLastError, const char*(NcclComm));
  CURIUM_DECLARE(ncclGetUniqueId, int(NcclId*));
  CURIUM_DECLARE(ncclGroupEnd, int());
  CURIUM_DECLARE(ncclGroupStart, int());
  CURIUM_DECLARE(ncclRecv, int(void*, std::size_t, NcclType, int, NcclComm, CUstream));
  CURIUM_DECLARE(ncclReduceScatter, int(const void*, void*, std::size_t, NcclType, int, NcclComm, CUstream));
  CURIUM_DECLARE(ncclSend, int(const void*, std::size_t, NcclType, int, NcclComm, CUstream));
};

NcclType summed_type(DType dtype) {
  switch (dtype) {
    case DType::Int32: return NcclType::Int32;
    case DType::UInt32: return NcclType::UInt32;
    case DType::Int64: return NcclType::Int64;
    case DType::UInt64: return NcclType::UInt64;
    default: return real_type(dtype) == DType::SFloat ? NcclType::Float32 : NcclType::Float64;
  }
}

/// A rank can still die between a meeting and its kernel. A watchdog then aborts the others', which would spin for
/// ever.
class Nccl final : public Communicator {
 public:
  Nccl(const Context& context, ProcessGroup& group) : context_(context), group_(group) {
    connect();
    start_detached("curium-nccl", [this] { watch(); });
    // This runs before the group's own handler, and before NCCL's and CUDA's.
    on_exit([](int status, void* own) { static_cast<Nccl*>(own)->leave(status); }, this);
  }

  void transfer(const Transfer& what, const std::byte* source, std::byte* destination) override {
    context_.bind();
    const auto event = std::make_shared<CudaEvent>(context_, context_.stream(), BackendStream::Timing::Off);
    watch_for(nullptr);  // the first use of a link waits for the rank at its other end
    const int status = start(what, source, destination);
    event->move_to_end_of(context_.stream());
    watch_for(event);
    check(status);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds watch_period{20};

  /// A transfer under way. It has no event until NCCL has taken it.
  struct Watched {
    std::shared_ptr<CudaEvent> end;
    Clock::time_point since;
  };

  void connect() {
    NcclId id{};
    if (group_.rank == 0) check(nccl_.ncclGetUniqueId(&id));
    group_.transfer({Transfer::Kind::Broadcast, sizeof id}, id.data(), id.data());
    // It waits for every rank with no limit, on a thread that may outlive this object.
    std::packaged_task task([init = nccl_.ncclCommInitRank, &context = context_, &group = group_, id] {
      NcclComm made = nullptr;
      context.bind();
      const int status = init(&made, group.size, id, group.rank);
      return std::pair(status, made);
    });
    auto outcome = task.get_future();
    start_detached("curium-nccl", std::move(task));
    if (outcome.wait_for(group_.timeout.load()) == std::future_status::timeout)
      fail<DistributedError>("NCCL has not connected within the timeout of {} s", group_.timeout.load().count());
    const auto [status, made] = outcome.get();
    check(status);
    comm_ = made;
  }

  int start(const Transfer& what, const std::byte* source, std::byte* destination) const {
    const auto bytes = static_cast<std::size_t>(what.part_bytes);
    const std::size_t terms = bytes / size_of(is_complex(what.dtype) ? real_type(what.dtype) : what.dtype);
    CUstream stream = context_.stream();
    switch (what.kind) {
      case Transfer::Kind::AllGather:
        return nccl_.ncclAllGather(source, destination, bytes, NcclType::UInt8, comm_, stream);
      case Transfer::Kind::Broadcast:
        return nccl_.ncclBroadcast(source, destination, bytes, NcclType::UInt8, what.peer, comm_, stream);
      case Transfer::Kind::Send: return nccl_.ncclSend(source, bytes, NcclType::UInt8, what.peer, comm_, stream);
      case Transfer::Kind::Receive:
        return nccl_.ncclRecv(destination, bytes, NcclType::UInt8, what.peer, comm_, stream);
      case Transfer::Kind::Sum:
        return nccl_.ncclAllReduce(source, destination, terms, summed_type(what.dtype), nccl_sum, comm_, stream);
      case Transfer::Kind::SumScatter:
        return nccl_.ncclReduceScatter(source, destination, terms, summed_type(what.dtype), nccl_sum, comm_, stream);
      case Transfer::Kind::AllToAll: break;
    }
    nccl_.ncclGroupStart();  // the group's end reports any failure
    for (int peer = 0; peer < group_.size; ++peer) {
      nccl_.ncclSend(source + (peer * bytes), bytes, NcclType::UInt8, peer, comm_, stream);
      nccl_.ncclRecv(destination + (peer * bytes), bytes, NcclType::UInt8, peer, comm_, stream);
    }
    return nccl_.ncclGroupEnd();
  }

  void watch_for(std::shared_ptr<CudaEvent> end) {
    const std::lock_guard held(mutex_);
    if (end == nullptr) return watched_.push_back({nullptr, Clock::now()});
    watched_.back().end = std::move(end);
  }

  void watch() {
    // Its queries must not spoil another thread's capture of a graph.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver().cuThreadExchangeStreamCaptureMode(&mode);
    while (!is_aborted_) {
      std::this_thread::sleep_for(watch_period);
      is_idle();
    }
  }

  /// Forgets what is done, and aborts if the rest never will be.
  bool is_idle() noexcept {
    const std::lock_guard held(mutex_);
    if (is_aborted_) return true;
    try {
      while (!watched_.empty() && watched_.front().end != nullptr && watched_.front().end->is_reached()) {
        check_progress(false);
        watched_.pop_front();
      }
      if (!watched_.empty()) check_progress(Clock::now() - watched_.front().since > group_.timeout.load());
    } catch (const std::exception& error) {
      abandon_gpu(error.what());
      abort();
    }
    return watched_.empty();
  }

  void check_progress(bool is_late) const {
    int status = 0;
    check(nccl_.ncclCommGetAsyncError(comm_, &status));
    check(status);
    if (is_late)
      fail<DistributedError>("a collective has not finished within the timeout of {} s", group_.timeout.load().count());
  }

  void abort() {
    if (!is_aborted_.exchange(true)) nccl_.ncclCommAbort(comm_);
  }

  /// The others may read this rank's buffers until they have finished too.
  void leave(int status) {
    if (is_forked_child()) return;
    while (status == 0 && !is_idle()) std::this_thread::sleep_for(watch_period / 20);
    group_.leave(is_aborted_ ? 1 : status);
    const std::lock_guard held(mutex_);
    abort();
  }

  void check(int status) const {
    if (status != 0)
      fail<DistributedError>("NCCL has failed: {}. {}", nccl_.ncclGetErrorString(status),
                             nccl_.ncclGetLastError(comm_));
  }

  const Context& context_;
  ProcessGroup& group_;
  NcclFunctions nccl_{open_toolkit_library("libnccl.so.2")};
  NcclComm comm_ = nullptr;

  std::mutex mutex_;
  std::deque<Watched> watched_;
  std::atomic<bool> is_aborted_ = false;
};

}  // namespace

std::unique_ptr<Communicator> open_nccl(const Context& context, ProcessGroup* group) {
  return std::make_unique<Nccl>(context, *group);
}

}  // namespace curium::detail::cuda
