#include "backend/cuda/routines.hpp"

#include "backend/cuda/codegen.hpp"
#include "backend/cuda/compiler.hpp"
#include "backend/cuda/device/arguments.hpp"
#include "runtime/caller.hpp"
#include "runtime/counters.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view source_pattern = R"(#include "backend/cuda/device/{}.cuh"

namespace curium::device {{

extern "C" __global__ void __launch_bounds__(block_threads) {}(const __grid_constant__ {} in) {{
  {}(in);
}}

}}
)";

}  // namespace

std::string Routine::source() const { return message(source_pattern, header, kernel_name, parameter, function); }

void Routines::launch(const Routine& routine, std::int64_t threads, const void* argument) {
  const Driver& functions = context_.bind();
  const std::int64_t blocks = divide_up(threads, device::block_threads);
  if (blocks > INT32_MAX) fail<ArgumentError>("a pass of {} threads is too large for one launch", threads);
  void* parameter = const_cast<void*>(argument);
  check(functions.cuLaunchKernel(function_for(routine), blocks, 1, 1, device::block_threads, 1, 1, 0, context_.stream(),
                                 &parameter, nullptr),
        "launch a kernel");
  ++counters().launches;
}

CUfunction Routines::function_for(const Routine& routine) {
  if (const auto found = loaded_.find(routine.function); found != loaded_.end()) return found->second.function;

  before_blocking();
  const std::string cubin = compile(routine.source(), architecture_);
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, cubin.data()), "load a kernel");
  Loaded loaded{decltype(Loaded::module)(module), nullptr};
  check(driver().cuModuleGetFunction(&loaded.function, module, kernel_name), "load a kernel");
  return loaded_.emplace(routine.function, std::move(loaded)).first->second.function;
}

}  // namespace curium::detail::cuda
