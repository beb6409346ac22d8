#pragma once

#include <string>
#include <unordered_map>

#include "backend/cuda/context.hpp"

namespace curium::detail::cuda {

/// The kernels that are loaded on one GPU, whose context must be bound.
class Modules {
 public:
  explicit Modules(const Context& context) : architecture_(architecture_of(context.device())) {}

  /// The source is made and compiled only the first time that its key is seen.
  template <class MakeSource>
  CUfunction function_for(const std::string& key, MakeSource make_source) {
    const auto found = loaded_.find(key);
    return found != loaded_.end() ? found->second.function : load(key, make_source());
  }

 private:
  struct Loaded {
    Owned<CUmodule, &Driver::cuModuleUnload> module;
    CUfunction function;
  };

  CUfunction load(const std::string& key, const std::string& source);

  int architecture_;
  std::unordered_map<std::string, Loaded> loaded_;
};

}  // namespace curium::detail::cuda
