#pragma once

#include <memory>

#include "backend/cuda/runtime/builtin_kernels.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

/// `function` is "take_all_windows" or "spread_all_windows".
BuiltinKernel windows_kernel(std::string_view function, WindowMode mode, DType dtype, std::int64_t vector_width);
BuiltinKernel update_kernel(UpdateRule rule, DType dtype, DType gradient_type);

std::unique_ptr<Networks> make_networks(const Context& context, BuiltinKernels& builtins);

}  // namespace curium::detail::cuda
