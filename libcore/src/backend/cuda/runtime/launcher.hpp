#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backend/cuda/codegen/schedule.hpp"
#include "backend/cuda/runtime/context.hpp"
#include "backend/cuda/runtime/cuda_stream.hpp"
#include "backend/cuda/runtime/modules.hpp"
#include "device/backend.hpp"
#include "ir/kernel.hpp"
#include "ir/reduction_split.hpp"

namespace curium::detail::cuda {

/// Starts generated kernels, compiling each the first time that its key is seen.
class Launcher {
 public:
  /// What chunked reductions need on the device, for arrival counts, which start at 0, and partial results.
  static constexpr std::int64_t arrival_bytes = reduction_blocks * sizeof(std::uint32_t);
  static constexpr std::int64_t workspace_bytes = arrival_bytes + reduction_blocks * max_tile_outputs * max_state_bytes;

  explicit Launcher(const Context& context) : context_(context) {}

  /// The stream is the one in use.
  void launch(const Kernel& kernel, const UpcomingKernels* upcoming, CudaStream& stream);

 private:
  CUfunction load(const Kernel& kernel, const UpcomingKernels* upcoming);
  void write_arguments(const Kernel& kernel, const Schedule& schedule, std::byte* workspace);
  void start(const Driver& functions, CUfunction function, const Schedule& schedule);

  const Context& context_;
  bool has_dependent_launch_ = architecture_of(context_.device()) >= device::least_dependent_launch_architecture;
  Modules modules_{context_};

  // Kept between launches for their capacity.
  std::string key_;
  std::vector<std::int64_t> arguments_;
};

}  // namespace curium::detail::cuda
