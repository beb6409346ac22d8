#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backend/cuda/context.hpp"
#include "backend/cuda/modules.hpp"
#include "backend/cuda/schedule.hpp"
#include "backend/kernel.hpp"

namespace curium::detail::cuda {

/// Starts generated kernels, compiling each the first time that its key is seen.
class Launcher {
 public:
  /// What chunked folds need on the device, for partial results and arrival counts.
  static constexpr std::int64_t arrival_bytes = fold_blocks * sizeof(std::uint32_t);
  static constexpr std::int64_t workspace_bytes = arrival_bytes + fold_blocks * max_tile_outputs * max_state_bytes;

  Launcher(const Context& context, std::byte* workspace);

  void launch(const Kernel& kernel);

 private:
  void write_arguments(const Kernel& kernel, const Schedule& schedule);

  const Context& context_;
  std::byte* workspace_;
  Modules modules_{context_};

  // Kept between launches for their capacity.
  std::string key_;
  std::vector<std::int64_t> arguments_;
};

}  // namespace curium::detail::cuda
