// Many processes, one for each GPU, on NCCL and MPI.
//
// Every rank must make the same calls, in the same order, on arrays of the same types and shapes. Where they do not, or
// one fails a call's checks, all of them throw and can go on. After a timeout the world is of no more use. A call waits
// for the other ranks' hosts, but not for a GPU. For a given number of ranks, results repeat.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "curium/array.hpp"

namespace curium::detail {
class ProcessGroup;
}

namespace curium::distributed {

/// How the ranks' elements combine. The result keeps their type, except that the Mean of integers is DFloat, and the
/// Sum and the Prod of Bit are Int32. The numbers are those of the C ABI.
enum class Combine : std::uint8_t { Sum, Mean, Prod, Min, Max };

inline constexpr int combine_count = static_cast<int>(Combine::Max) + 1;

/// The ranks of a job.
///
/// A collective takes a list of arrays, on the CPU or on this rank's GPU, and gives a new one for each. They travel in
/// a few large buckets. The ranks must also agree on `label`, which may say what the arrays are. Under a gradient, the
/// objective is the sum of all the ranks' own.
class World {
 public:
  using Arrays = std::span<const Array>;

  int rank() const;
  int size() const;
  /// Among the ranks on its host.
  int local_rank() const;
  Device device() const { return device_; }

  /// The seconds that a call waits for another rank.
  double timeout() const;
  void set_timeout(double seconds) const;

  void barrier() const;
  std::vector<Array> all_reduce(Arrays arrays, Combine how = Combine::Sum, std::string_view label = {}) const;
  std::vector<Array> broadcast(Arrays arrays, int root = 0, std::string_view label = {}) const;
  /// Every rank's, joined along the first axis. Arrays of no axes give vectors.
  std::vector<Array> all_gather(Arrays arrays, std::string_view label = {}) const;

  // These two cut the first axis into an equal part for each rank.

  /// This rank's part of what `all_reduce` gives.
  std::vector<Array> reduce_scatter(Arrays arrays, Combine how = Combine::Sum, std::string_view label = {}) const;
  /// This rank's part of each rank's array, joined.
  std::vector<Array> all_to_all(Arrays arrays, std::string_view label = {}) const;

  /// It waits until that rank receives. It has no derivative.
  void send_to(int peer, Arrays arrays, std::string_view label = {}) const;
  /// Arrays like those, which it does not read.
  std::vector<Array> receive_from(int peer, Arrays like, std::string_view label = {}) const;
  /// One array of any type and shape, sent with no label. It cannot be recorded.
  Array receive_from(int peer) const;

  /// For the library's own use. Null for a world of one.
  detail::ProcessGroup* group() const { return group_; }

 private:
  friend World init(std::optional<double> timeout);

  World(detail::ProcessGroup* group, Device device) : group_(group), device_(device) {}

  detail::ProcessGroup* group_;
  Device device_;
};

/// Joins the job that mpirun or srun has started, or else gives a world of one. Later calls give the same world. It
/// makes a GPU the default device by the local rank, unless CURIUM_DEVICE names the CPU or one GPU. The timeout is by
/// default CURIUM_DISTRIBUTED_TIMEOUT, or else 600.
World init(std::optional<double> timeout = std::nullopt);

}  // namespace curium::distributed
