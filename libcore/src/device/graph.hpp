#pragma once

#include <functional>
#include <vector>

#include "ir/kernel.hpp"

namespace curium::detail {

/// One launch of a graph, with its addresses. Launches of one branch run in order, and branches side by side.
struct GraphNode {
  std::vector<Kernel> kernels;  ///< several are small maps, of which none uses what another writes
  std::function<void()> call;   ///< if there are none: what starts the work of a library
  int branch = 0;
  std::vector<int> waits = {};  ///< earlier nodes of other branches
};

struct GraphWork {
  std::vector<GraphNode> nodes;
  /// What starts work that comes before all the nodes, and after them.
  std::function<void()> prologue = [] {};
  std::function<void()> epilogue = [] {};
};

/// Launches that start with one call. It owns the kernels, plans and workspaces that they use.
class Graph {
 public:
  virtual ~Graph() = default;

  /// On the stream in use, which must follow any earlier launch of this graph.
  virtual void launch() = 0;
};

}  // namespace curium::detail
