#include "backend/cuda/runtime/builtin_kernels.hpp"

#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/kernels/arguments.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view source_pattern = R"(#include "backend/cuda/kernels/{}.cuh"

namespace curium::device {{

extern "C" __global__ void __launch_bounds__(block_threads) {}(const __grid_constant__ {} in) {{
  {}(in);
}}

}}
)";

}  // namespace

std::string BuiltinKernel::source() const { return message(source_pattern, header, kernel_name, parameter, function); }

void BuiltinKernels::launch(const BuiltinKernel& builtin, std::int64_t threads, const void* argument) {
  const Driver& functions = context_.bind();
  const std::int64_t blocks = divide_up(threads, device::block_threads);
  if (blocks > INT32_MAX) fail<ArgumentError>("a pass of {} threads is too large for one launch", threads);
  CUfunction function = modules_.find(builtin.function);
  if (function == nullptr) function = modules_.load({{builtin.function, builtin.source()}});
  void* parameter = const_cast<void*>(argument);
  check(functions.cuLaunchKernel(function, blocks, 1, 1, device::block_threads, 1, 1, 0, context_.stream(), &parameter,
                                 nullptr),
        "launch a kernel");
}

}  // namespace curium::detail::cuda
