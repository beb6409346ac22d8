#pragma once

#include <memory>
#include <vector>

#include "backend/cuda/runtime/cuda_stream.hpp"
#include "backend/cuda/runtime/launcher.hpp"
#include "device/graph.hpp"

namespace curium::detail::cuda {

/// The parts of a back end that a graph works with, which outlast it.
struct GraphParts {
  Context& context;
  DevicePool& pool;
  Modules& modules;
  Launcher& launcher;
  CudaStream* const& stream;  ///< the one in use
};

/// Captures the nodes, with a stream for each branch. It is as Backend::make_graph.
std::unique_ptr<Graph> capture_graph(const GraphParts& parts, const GraphWork& work);

}  // namespace curium::detail::cuda
