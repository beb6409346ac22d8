#pragma once

#include <cstdint>
#include <vector>

#include "graph/node.hpp"

namespace curium::detail {

/// What a node stands on now, exactly: shared nodes count once.
struct ExactCost {
  int values = 0;  ///< as in CostEstimate
  int buffers = 0;
  std::int64_t retained_bytes = 0;
  std::int64_t largest_buffer_bytes = 0;
};

ExactCost exact_cost(const Node& root);

/// The root and every node beneath it, through calls too, once each.
std::vector<const Node*> nodes_beneath(const Node& root);

}  // namespace curium::detail
