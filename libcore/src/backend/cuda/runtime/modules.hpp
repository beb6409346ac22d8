#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "backend/cuda/runtime/context.hpp"

namespace curium::detail::cuda {

/// The kernels that are loaded on one GPU, whose context must be bound. A long job may never stop making new
/// expressions, so once there are `capacity`, the half that have gone unused the longest are unloaded.
class Modules {
 public:
  explicit Modules(const Context& context, std::size_t capacity = 2048)
      : architecture_(architecture_of(context.device())), capacity_(capacity) {}

  struct Source {
    std::string key;
    std::string text;
  };

  /// Null unless the key's kernel is loaded. Launch it before the next `load`.
  CUfunction find(const std::string& key) {
    const auto found = loaded_.find(key);
    if (found == loaded_.end()) return nullptr;
    found->second.last_use = ++uses_;
    return found->second.function;
  }

  /// Compiles kernels side by side, loads them, and returns the first.
  CUfunction load(const std::vector<Source>& sources);

 private:
  struct Loaded {
    Owned<CUmodule, &Driver::cuModuleUnload> module;
    CUfunction function;
    std::uint64_t last_use;
  };

  void unload_older_half();

  int architecture_;
  std::size_t capacity_;
  std::uint64_t uses_ = 0;
  std::unordered_map<std::string, Loaded> loaded_;
};

}  // namespace curium::detail::cuda
