#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "graph/node.hpp"

namespace curium::detail {

/// Host copies of the parts of a GPU array that were read an element at a time.
class HostPages {
 public:
  /// An element of a stored node. A miss fetches its page.
  Element read(const Node& node, std::int64_t position);

  /// Follows a write of one element.
  void update(const Node& node, std::int64_t position, const Element& value);

  void clear() { pages_.clear(); }

 private:
  std::map<std::int64_t, std::vector<std::byte>> pages_;
};

}  // namespace curium::detail
