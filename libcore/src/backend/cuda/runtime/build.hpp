#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "backend/cuda/compiler/background.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "backend/cuda/runtime/context.hpp"
#include "device/stream.hpp"

namespace curium::detail::cuda {

using LoadedModule = Owned<CUmodule, &Driver::cuModuleUnload>;

/// The context must be bound.
LoadedModule load_module(const char* image);
CUfunction function_in(const LoadedModule& module, const std::string& name);

/// One kernel on its way from source to the GPU, on a background thread. As an event, it is reached at the end of that.
class Build final : public BackendEvent, public std::enable_shared_from_this<Build> {
 public:
  /// If it is not awaited, even the disk cache is left to the background.
  static std::shared_ptr<Build> start(const Context& context, Job job, Urgency urgency);
  Build(const Context& context, Job job) : context_(context), job_(std::move(job)) {}

  /// Null until it is done, and if it failed.
  CUfunction function() const { return function_; }
  /// Waits, and throws what the build did.
  CUfunction finish() const;
  /// Whether it is known to need no compiler.
  bool is_cached() const { return is_cached_; }

  bool is_reached() const override { return is_done_; }
  /// A caller that can wait outside the library is told to.
  void wait() const override;
  double seconds_since(const BackendEvent& start) const override;

 private:
  void run(const std::atomic<bool>& stop);

  const Context& context_;
  Job job_;
  std::optional<Compilation> compilation_;
  bool is_cached_ = false;
  LoadedModule module_;
  std::exception_ptr failure_;
  std::atomic<CUfunction> function_ = nullptr;
  std::atomic<bool> is_done_ = false;
};

}  // namespace curium::detail::cuda
