#pragma once

#include <span>
#include <vector>

#include "device/backend.hpp"
#include "graph/node.hpp"

namespace curium::detail {

/// Held while nodes of one engine are evaluated. The outermost lists that engine's upcoming kernels.
class CompileAhead final : public UpcomingKernels {
 public:
  CompileAhead(Engine& engine, std::span<const NodePtr> nodes);
  ~CompileAhead() override;
  CompileAhead(const CompileAhead&) = delete;
  CompileAhead& operator=(const CompileAhead&) = delete;

  /// Dry-runs what is left of the evaluation, on a copy of the graph.
  std::vector<Kernel> kernels() const override;

 private:
  Engine& engine_;
  std::span<const NodePtr> nodes_;
};

}  // namespace curium::detail
