#include "backend/cuda/modules.hpp"

#include <utility>

#include "backend/cuda/codegen.hpp"
#include "backend/cuda/compiler.hpp"
#include "profiler/probe.hpp"
#include "runtime/caller.hpp"

namespace curium::detail::cuda {

CUfunction Modules::load(const std::string& key, const std::string& source) {
  before_blocking();
  const std::string cubin = compile(source, architecture_);
  const HostProbe probe(HostProbe::Kind::Load, "kernel");
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, cubin.data()), "load a kernel");
  Loaded loaded{decltype(Loaded::module)(module), nullptr};
  check(driver().cuModuleGetFunction(&loaded.function, module, kernel_name), "load a kernel");
  return loaded_.emplace(key, std::move(loaded)).first->second.function;
}

}  // namespace curium::detail::cuda
