#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>

#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

/// The kernels that are loaded on one GPU, whose context must be bound. A long job may never stop making new
/// expressions, so once there are `capacity`, the half that have gone unused the longest are unloaded.
class Modules {
 public:
  explicit Modules(const Context& context, std::size_t capacity = 2048)
      : architecture_(architecture_of(context.device())), capacity_(capacity) {}

  /// The source is made and compiled only if the key's kernel is not loaded. Launch it before asking for another.
  template <class MakeSource>
  CUfunction function_for(const std::string& key, MakeSource make_source) {
    const auto found = loaded_.find(key);
    Loaded& kernel = found != loaded_.end() ? found->second : load(key, make_source());
    kernel.last_use = ++uses_;
    return kernel.function;
  }

 private:
  struct Loaded {
    Owned<CUmodule, &Driver::cuModuleUnload> module;
    CUfunction function;
    std::uint64_t last_use = 0;
  };

  Loaded& load(const std::string& key, const std::string& source);
  void unload_older_half();

  int architecture_;
  std::size_t capacity_;
  std::uint64_t uses_ = 0;
  std::unordered_map<std::string, Loaded> loaded_;
};

}  // namespace curium::detail::cuda
