#pragma once

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curium/dims.hpp"
#include "curium/dtype.hpp"

namespace curium::detail {

/// One movement of dense memory between ranks.
struct Transfer {
  enum class Kind : std::uint8_t {
    AllGather,  ///< the destination has a part for each rank
    AllToAll,   ///< so have both
    Broadcast,
    Send,
    Receive,
    // Only given Capabilities::sums_across_ranks, and for a type that `is_summed_in_transit`.
    Sum,
    SumScatter,  ///< the source has a part for each rank
  };

  Kind kind;
  std::int64_t part_bytes;
  int peer = 0;  ///< the root, or the other rank
  DType dtype = DType::UInt8;
};

/// NCCL has no sum for the narrower integers, and would round a half type at every hop.
inline bool is_summed_in_transit(DType dtype) { return size_of(dtype) >= 4; }

/// Moves one device's memory between ranks, in the order of its stream. Throws DistributedError.
class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual void transfer(const Transfer& what, const std::byte* source, std::byte* destination) = 0;
};

/// What a rank is about to do. The hosts swap these before every transfer, so ranks that disagree move no data, and no
/// kernel starts until every rank is about to start its own.
struct Notice {
  enum class Kind : std::uint8_t { Leaving, Calling, Failing };

  Kind kind = Kind::Leaving;
  std::uint64_t digest = 0;
  std::array<char, 216> text{};  ///< the call, or the error; it ends in a null

  // Of the one array that is sent, for a receiver that does not know it. There is none if `rank` is negative.
  DType dtype{};
  bool is_on_host = false;
  int rank = -1;
  std::array<std::int64_t, max_rank> shape{};
};

/// The processes of a job, and the Communicator of their host memory. It lasts as long as the process.
class ProcessGroup : public Communicator {
 public:
  using Seconds = std::chrono::duration<double>;

  int rank = 0;
  int size = 1;
  int local_rank = 0;  ///< among those on its host
  std::atomic<Seconds> timeout;

  /// Held from a meeting to the end of its transfer. The rest needs it.
  std::recursive_mutex turn;

  /// Gives every rank's notice.
  const std::vector<Notice>& meet(const Notice& own);
  /// Likewise, for two ranks.
  Notice meet(int peer, const Notice& own);
  /// The notice that the next meeting with that rank will give.
  const Notice& peek(int peer);
  /// How often all have met.
  std::uint64_t meetings() const { return meetings_; }

  /// Has every later call throw, since the ranks may no longer be in step.
  void abandon(const std::string& reason);

  /// For the end of the process. After a success it waits for the other ranks, however long they still work, and tells
  /// any that calls a collective instead. After a failure it does nothing, and the launcher ends them.
  void leave(int exit_status) noexcept;

 protected:
  /// How long `transfer` waits.
  Seconds patience() const { return is_leaving_ ? Seconds::max() : timeout.load(); }
  /// Abandons it, and throws DistributedError.
  [[noreturn]] void break_off(const std::string& reason);
  void check_usable() const;

 private:
  /// False once the program has ended MPI by itself.
  virtual bool is_open() const = 0;
  /// Every rank calls it, after a last meeting.
  virtual void finalize() = 0;

  // A transfer that has timed out may still use these.
  Notice own_;
  std::vector<Notice> all_;
  std::map<int, Notice> peeked_;

  std::uint64_t meetings_ = 0;
  std::optional<int> departed_;  ///< a rank that has left
  std::optional<std::string> broken_because_;
  bool is_leaving_ = false;
  pid_t process_ = getpid();
};

/// Joins the job that a launcher has started this process in. Null if it is alone.
ProcessGroup* join_job(ProcessGroup::Seconds timeout);

}  // namespace curium::detail
