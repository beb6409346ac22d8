// The steps of a body that are computed a word of narrow elements at a time, before the loop over its components.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

/// Whether the kernel's source may need kernels/fused/wordwise.cuh.
bool uses_words(const Kernel& kernel);

struct WordwiseSource {
  std::vector<bool> has_step;  ///< if so, its values are the vector `whole<step>`
  std::string statements;
};

WordwiseSource wordwise_source(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps);

}  // namespace curium::detail::cuda
