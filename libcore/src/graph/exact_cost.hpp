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

/// The stored nodes beneath it, through calls too, that are no array's storage any more.
std::vector<const Node*> orphans_beneath(const Node& root);

}  // namespace curium::detail
