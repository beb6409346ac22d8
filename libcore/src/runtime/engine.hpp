#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "curium/device.hpp"
#include "device/backend.hpp"
#include "device/counters.hpp"
#include "runtime/budget.hpp"
#include "runtime/graph_lock.hpp"
#include "runtime/memos.hpp"
#include "runtime/timeline.hpp"
#include "scalar/passes.hpp"
#include "support/member_list.hpp"

namespace curium::detail {

struct BufferUse;
struct Node;

/// Everything that one device's arrays share. All of it but `device` and `capabilities` needs the lock.
class Engine {
 public:
  /// Started at first use, and never destroyed: arrays may be released during exit.
  static Engine& of(Device device);
  static std::vector<Engine*> started();

  /// Makes a fork wait for every engine before it runs any fork handler that has been registered so far.
  static void guard_forks();

  Engine(Device device, std::unique_ptr<Backend> backend)
      : capabilities(backend->capabilities()),
        device_(device),
        backend_(std::move(backend)),
        budget_(device, capabilities, backend_->capacity()) {}

  Device device() const { return device_; }
  GraphLock& lock() { return lock_; }
  Backend& backend() { return *backend_; }
  Budget& budget() { return budget_; }
  Timeline& timeline() { return timeline_; }

  void synchronize() {
    budget_.before_waiting();
    backend_->synchronize();
  }

  /// The back end's. Only tests change them.
  Capabilities capabilities;

  /// If set, sees every kernel that has been started.
  std::function<void(const Kernel&)> observer;

  /// Those of the command that is being issued, unless a guest's.
  const RecycledVector<BufferUse>* buffers_in_use = nullptr;
  /// How often the host has read results. A loop's iterations are told apart by it.
  std::uint64_t host_reads = 0;
  std::int64_t nodes_built = 0;
  std::uint64_t walks = 0;  ///< by `nodes_beneath`

  /// For the write barrier: how many chances to ask for a collection it lets pass, now and after the next that fails.
  int collections_to_skip = 0;
  int collection_backoff = 0;
  /// Made when a replay or a launch of scalar code first has checks.
  std::span<scalar::ErrorFlag> error_flags;

  /// While it is set, evaluating anything throws Retry.
  bool only_defers = false;

  /// Pending nodes that keep much more memory alive than they would take themselves.
  MemberList<Node> retaining_nodes;

  Memos memos;

 private:
  Device device_;
  GraphLock lock_;
  std::unique_ptr<Backend> backend_;
  Budget budget_;
  Timeline timeline_{*backend_};
};

}  // namespace curium::detail
