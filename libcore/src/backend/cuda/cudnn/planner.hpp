#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/networks.hpp"

namespace curium::detail::cuda {

/// Asks cuDNN for plans. One is null if no engine gives bits that repeat, in full precision.
class CudnnPlanner {
 public:
  virtual ~CudnnPlanner() = default;

  virtual Networks::Plan plan(const Convolution& job) = 0;
  virtual Networks::Plan plan(const Attention& job) = 0;
};

/// Null if cuDNN is not installed, or was not when the library was built.
std::unique_ptr<CudnnPlanner> open_cudnn(const Context& context);

}  // namespace curium::detail::cuda
