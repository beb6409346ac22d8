#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "backend/cuda/compiler/build.hpp"
#include "backend/cuda/runtime/context.hpp"

namespace curium::detail::cuda {

using LoadedModule = Owned<CUmodule, &Driver::cuModuleUnload>;

/// The context must be bound.
LoadedModule load_module(const char* image);
CUfunction function_in(const LoadedModule& module, const std::string& name);

/// The kernels that have been compiled for one GPU, or are being. Its context must be bound. A long job may never stop
/// making new expressions, so once there are `capacity`, the half that have gone unused the longest are unloaded.
///
/// The driver loads a kernel only once the GPU is idle, and holds up every other thread's calls until then. So the
/// compiler's threads load nothing, and a kernel that can wait is loaded when a launch finds the GPU idle.
///
/// Launch a function before asking for the next.
class Modules {
 public:
  using Source = std::function<std::string()>;

  /// That kernel takes so long to compile that nothing waits for it.
  static constexpr std::string_view interpreter_key = "interpreter";

  explicit Modules(const Context& context, std::size_t capacity = 2048)
      : context_(context), architecture_(architecture_of(context.device())), capacity_(capacity) {}

  /// Null unless the key's kernel is loaded.
  CUfunction find(const std::string& key);
  /// Waits for the kernel, if need be.
  CUfunction require(const std::string& key, const Source& source);

  /// For a kernel that is not loaded. Null, if a generic one had better do the work, which is so many steps over all
  /// its points. A small kernel starts to compile when it is first repeated; any other, at once.
  CUfunction offer(const std::string& key, const Source& source, std::int64_t steps, bool is_small);

  /// Starts compiling the kernel, unless it is known.
  void expect(const std::string& key, const Source& source);
  /// Waits for its compile, and loads nothing.
  void await(const std::string& key) const;
  /// Loads the kernels that have been compiled.
  void load_finished();

  /// Waits for every kernel that is being compiled, and loads them.
  void finish_all();

 private:
  struct Entry {
    std::shared_ptr<Build> build;                ///< until it is loaded
    std::shared_ptr<const LoadedModule> module;  ///< graphs share it
    CUfunction function = nullptr;
    std::uint64_t last_use = 0;
    std::int64_t generic_steps = 0;  ///< since it was compiled
  };

  Entry& start(const std::string& key, const Source& source, Urgency urgency);
  bool finds_gpu_idle();
  CUfunction load(Entry& entry);
  void unload_older_half();

  const Context& context_;
  int architecture_;
  std::size_t capacity_;
  std::uint64_t uses_ = 0;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_set<std::size_t> seen_once_;  ///< hashes of keys
  bool has_unloaded_ = false;
  std::chrono::steady_clock::time_point next_idle_check_;
};

}  // namespace curium::detail::cuda
