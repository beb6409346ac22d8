#include "backend/cuda/runtime/modules.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"

namespace curium::detail::cuda {

CUfunction Modules::load(const std::vector<Source>& sources) {
  before_blocking();
  std::vector<Compilation> compiles;
  compiles.reserve(sources.size());
  for (const Source& source : sources) compiles.emplace_back(generated_job(source.text, architecture_));
  if (loaded_.size() >= capacity_) unload_older_half();
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const std::string cubin = compiles[index].finish().image;
    const HostProbe probe(HostProbe::Kind::Load, "kernel");
    CUmodule module = nullptr;
    check(driver().cuModuleLoadData(&module, cubin.data()), "load a kernel");
    Loaded loaded{decltype(Loaded::module)(module), nullptr, ++uses_};
    check(driver().cuModuleGetFunction(&loaded.function, module, kernel_name), "load a kernel");
    loaded_.emplace(sources[index].key, std::move(loaded));
  }
  return find(sources.front().key);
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
