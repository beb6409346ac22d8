#include <algorithm>
#include <cstdlib>
#include <future>
#include <thread>

#include "backend/mpi/abi.hpp"
#include "backend/mpi/launcher.hpp"
#include "device/process_group.hpp"
#include "support/threads.hpp"

namespace curium::detail {
namespace mpi {
namespace {

template <class Abi>
class MpiGroup final : public ProcessGroup {
 public:
  explicit MpiGroup(const SharedLibrary& library) : abi_(library), mpi_{library} {}

  /// MPI_Init waits for every rank with no limit, so it has a thread of its own, which must also finalize.
  void join(const Launcher& launcher) {
    start_detached("curium-mpi", [this] { host_mpi(); });
    std::future<void> started = started_.get_future();
    if (started.wait_for(timeout.load()) == std::future_status::timeout) time_out("not every rank has started");
    started.get();
    if (size != launcher.size.value_or(size)) {
      fail<DeviceError>(
          "{} is {}, but MPI sees {}; set CURIUM_MPI_LIBRARY to the launcher's own library, or give srun --mpi=pmix",
          launcher.variable, launcher.size.value_or(size), size);
    }
    on_exit([](int status, void* group) { static_cast<MpiGroup*>(group)->leave(status); }, this);
  }

  void transfer(const Transfer& what, const std::byte* source, std::byte* destination) override {
    constexpr std::int64_t piece_bytes = 1 << 30;  // MPI counts in an int
    check_usable();
    if (what.kind == Transfer::Kind::Broadcast && rank == what.peer && source != destination)
      std::copy_n(source, what.part_bytes, destination);
    for (std::int64_t done = 0; done < what.part_bytes; done += piece_bytes) {
      const int count = static_cast<int>(std::min(piece_bytes, what.part_bytes - done));
      await(start(what, source != nullptr ? source + done : nullptr,
                  destination != nullptr ? destination + done : nullptr, count),
            what);
    }
  }

 private:
  using Handle = typename Abi::Handle;

  void host_mpi() {
    int was_started = 0;
    try {
      int level = 0;
      check(mpi_.MPI_Initialized(&was_started));
      if (was_started == 0) check(mpi_.MPI_Init_thread(nullptr, nullptr, thread_serialized, &level));
      learn_ranks();
      owns_mpi_ = was_started == 0;
      started_.set_value();
    } catch (const std::exception&) {
      return started_.set_exception(std::current_exception());
    }
    if (was_started != 0) return;
    stopping_.get_future().wait();
    mpi_.MPI_Finalize();
    stopped_.set_value();
  }

  void learn_ranks() {
    check(mpi_.MPI_Comm_dup(abi_.world, &world_));
    check(mpi_.MPI_Comm_set_errhandler(world_, abi_.errors_return));
    check(mpi_.MPI_Comm_rank(world_, &rank));
    check(mpi_.MPI_Comm_size(world_, &size));
    Handle host{};
    check(mpi_.MPI_Comm_split_type(world_, abi_.shared_memory_split, rank, abi_.no_info, &host));
    check(mpi_.MPI_Comm_rank(host, &local_rank));
    check(mpi_.MPI_Comm_free(&host));
  }

  bool is_open() const override {
    int has_ended = 0;
    return mpi_.MPI_Finalized(&has_ended) == 0 && has_ended == 0;
  }

  void finalize() override {
    if (!owns_mpi_) return;
    stopping_.set_value();
    stopped_.get_future().wait_for(timeout.load());
  }

  Handle start(const Transfer& what, const std::byte* source, std::byte* destination, int count) {
    Handle request{};
    switch (what.kind) {
      case Transfer::Kind::Broadcast:
        check(mpi_.MPI_Ibcast(destination, count, abi_.byte, what.peer, world_, &request));
        break;
      case Transfer::Kind::Send: check(mpi_.MPI_Isend(source, count, abi_.byte, what.peer, 0, world_, &request)); break;
      case Transfer::Kind::Receive:
        check(mpi_.MPI_Irecv(destination, count, abi_.byte, what.peer, 0, world_, &request));
        break;
      default:
        const auto collective = what.kind == Transfer::Kind::AllGather ? mpi_.MPI_Iallgather : mpi_.MPI_Ialltoall;
        Handle piece = piece_type(count, what.part_bytes);
        check(collective(source, 1, piece, destination, 1, piece, world_, &request));
        check(mpi_.MPI_Type_free(&piece));  // once the request has let go of it
    }
    return request;
  }

  /// So many bytes of each rank's part.
  Handle piece_type(int count, std::int64_t part_bytes) {
    Handle bytes{};
    Handle piece{};
    check(mpi_.MPI_Type_contiguous(count, abi_.byte, &bytes));
    check(mpi_.MPI_Type_create_resized(bytes, 0, part_bytes, &piece));
    check(mpi_.MPI_Type_free(&bytes));
    check(mpi_.MPI_Type_commit(&piece));
    return piece;
  }

  /// Data moves only while MPI is polled, but a wait for a late rank should leave the processor to others.
  void await(Handle request, const Transfer& what) {
    constexpr std::chrono::milliseconds busy_wait{2};
    const auto begun = std::chrono::steady_clock::now();
    for (int is_done = 0; check(mpi_.MPI_Test(&request, &is_done, abi_.no_status)), is_done == 0;) {
      const Seconds waited = std::chrono::steady_clock::now() - begun;
      if (waited > patience()) {
        const bool is_pair = what.kind == Transfer::Kind::Send || what.kind == Transfer::Kind::Receive;
        time_out(is_pair ? message("rank {} has not answered", what.peer) : "not every rank has arrived");
      }
      if (waited > busy_wait && std::cmp_less_equal(what.part_bytes, sizeof(Notice))) {
        std::this_thread::sleep_for(std::min<Seconds>(waited / 100, busy_wait));
      } else {
        std::this_thread::yield();
      }
    }
  }

  [[noreturn]] void time_out(std::string_view what) {
    break_off(message("{} within the timeout of {} s", what, timeout.load().count()));
  }

  void check(int status) {
    if (status == 0) return;
    std::array<char, most_error_bytes + 1> text{};
    int length = 0;
    mpi_.MPI_Error_string(status, text.data(), &length);
    break_off(message("MPI has failed: {}", text.data()));
  }

  Abi abi_;
  Functions<Handle> mpi_;
  Handle world_{};
  bool owns_mpi_ = false;  ///< a program that has started MPI also ends it
  std::promise<void> started_;
  std::promise<void> stopping_;
  std::promise<void> stopped_;
};

template <class Abi>
ProcessGroup* joined(const SharedLibrary& library, const Launcher& launcher, ProcessGroup::Seconds timeout) {
  auto* const group = new MpiGroup<Abi>(library);
  group->timeout = timeout;
  group->join(launcher);
  return group;
}

}  // namespace
}  // namespace mpi

ProcessGroup* join_job(ProcessGroup::Seconds timeout) {
  using namespace mpi;
  const std::optional<Launcher> launcher = find_launcher();
  if (!launcher) return nullptr;
  const SharedLibrary library = open_library(*launcher);
  static bool has_tried = false;  // the caller takes turns
  if (std::exchange(has_tried, true)) throw DistributedError("MPI has failed to start, and cannot be started twice");
  return library.has(OpenMpiAbi::telltale) ? joined<OpenMpiAbi>(library, *launcher, timeout)
                                           : joined<MpichAbi>(library, *launcher, timeout);
}

}  // namespace curium::detail
