#include "backend/cuda/runtime/builtin_kernels.hpp"

#include "backend/cuda/generic/prebuilt.hpp"
#include "device/kernel_choice.hpp"

namespace curium::detail::cuda {

void BuiltinKernels::launch(const BuiltinKernel& builtin, std::int64_t threads, const void* argument) {
  context_.bind();
  const std::int64_t blocks = divide_up(threads, builtin.threads);
  if (blocks > INT32_MAX) fail<ArgumentError>("a pass of {} threads is too large for one launch", threads);
  CUfunction function = modules_.find(builtin.function);
  if (function == nullptr) function = generic_.find(builtin);
  if (function == nullptr) function = modules_.require(builtin.function, [&] { return builtin.source(); });
  context_.launch(function, {static_cast<unsigned>(blocks), 1}, {static_cast<unsigned>(builtin.threads), 1}, argument,
                  builtin.waits_itself, builtin.shared_bytes);
}

bool BuiltinKernels::needs_generic(const BuiltinKernel& builtin, std::int64_t size) {
  const KernelChoice choice = kernel_choice();
  if (size >= least_tuned_size || choice >= KernelChoice::Compiled || context_.capture != nullptr) return false;
  if (choice == KernelChoice::Automatic && modules_.find(builtin.function) != nullptr) return false;
  if (generic_.find(generic_sort_kernel()) == nullptr) return false;
  context_.bind();
  constexpr std::int64_t steps_per_element = 64;
  return choice == KernelChoice::Generic ||
         modules_.offer(builtin.function, [&] { return builtin.source(); }, steps_per_element * size, true) == nullptr;
}

}  // namespace curium::detail::cuda
