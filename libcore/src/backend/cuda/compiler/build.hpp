#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "backend/cuda/compiler/background.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "curium/device.hpp"
#include "device/stream.hpp"

namespace curium::detail::cuda {

/// One kernel that is compiled on a background thread. As an event, it is reached at the end of that.
class Build final : public BackendEvent, public std::enable_shared_from_this<Build> {
 public:
  /// If it is not awaited, even the disk cache is left to the background. If it is, and the cache has it, it is done.
  static std::shared_ptr<Build> start(Device device, Job job, Urgency urgency);
  Build(Device device, Job job) : device_(device), job_(std::move(job)) {}

  bool has_succeeded() const { return is_done_ && !failure_; }
  /// Waits, and throws what the compiler did.
  const std::string& cubin() const;

  bool is_reached() const override { return is_done_; }
  /// A caller that can wait outside the library is told to.
  void wait() const override;
  double seconds_since(const BackendEvent& start) const override;

 private:
  void run(const std::atomic<bool>& stop);

  Device device_;
  Job job_;
  std::optional<Compilation> compilation_;
  std::string cubin_;
  std::exception_ptr failure_;
  std::atomic<bool> is_done_ = false;
};

}  // namespace curium::detail::cuda
