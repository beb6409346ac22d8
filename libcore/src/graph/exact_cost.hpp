#pragma once

#include <cstdint>
#include <vector>

#include "graph/node.hpp"

namespace curium::detail {

/// What a node stands on now, exactly: shared nodes count once.
struct Census {
  int values = 0;  ///< as in Footprint
  int blocks = 0;
  std::int64_t pinned_bytes = 0;
  std::int64_t largest_block_bytes = 0;
  std::vector<const Node*> orphans;  ///< the stored nodes that are no array's storage any more
};

Census take_census(const Node& root);

}  // namespace curium::detail
