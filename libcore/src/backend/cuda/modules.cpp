#include "backend/cuda/modules.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "backend/cuda/codegen.hpp"
#include "backend/cuda/compiler.hpp"
#include "profiler/probe.hpp"
#include "runtime/caller.hpp"

namespace curium::detail::cuda {

Modules::Loaded& Modules::load(const std::string& key, const std::string& source) {
  before_blocking();
  const std::string cubin = compile(source, architecture_);
  const HostProbe probe(HostProbe::Kind::Load, "kernel");
  if (loaded_.size() >= capacity_) unload_older_half();
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, cubin.data()), "load a kernel");
  Loaded loaded{decltype(Loaded::module)(module), nullptr};
  check(driver().cuModuleGetFunction(&loaded.function, module, kernel_name), "load a kernel");
  return loaded_.emplace(key, std::move(loaded)).first->second;
}

void Modules::unload_older_half() {
  std::vector<std::uint64_t> uses;
  uses.reserve(loaded_.size());
  for (const auto& [key, kernel] : loaded_) uses.push_back(kernel.last_use);
  const auto median = uses.begin() + std::ssize(uses) / 2;
  std::ranges::nth_element(uses, median);
  check(driver().cuCtxSynchronize(), "finish the GPU's work");  // one of them may still be running
  std::erase_if(loaded_, [&](const auto& entry) { return entry.second.last_use < *median; });
}

}  // namespace curium::detail::cuda
