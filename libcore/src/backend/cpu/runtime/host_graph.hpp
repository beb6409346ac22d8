#pragma once

#include <algorithm>
#include <utility>
#include <vector>
#include <numeric>
#include <ranges>
#include "device/backend.hpp"

namespace curium::detail::cpu {

/// Runs a graph's nodes one by one, for the tests of a GPU's plans. It takes the last lane that is ready, which is as
/// far from the recorded order as a GPU might go.
class HostGraph final : public Graph {
 public:
  HostGraph(Backend& backend, std::vector<GraphNode> nodes) : backend_(backend), nodes_(std::move(nodes)) {}

  void launch() override {
    std::vector<bool> is_done(nodes_.size());
    std::vector<int> order(nodes_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return nodes_[index].lane; });
    for (const int index : order) run_with_predecessors(index, is_done);
  }

 private:
  void run_with_predecessors(int last, std::vector<bool>& is_done) const {
    for (int index = 0; !is_done[last]; ++index) {
      const GraphNode& node = nodes_[index];
      if (is_done[index] || node.lane != nodes_[last].lane) continue;
      for (const int earlier : node.waits) run_with_predecessors(earlier, is_done);
      for (const Kernel& kernel : std::views::reverse(node.kernels)) backend_.run(kernel);
      if (node.call) node.call();
      is_done[index] = true;
    }
  }

  Backend& backend_;
  std::vector<GraphNode> nodes_;
};

}  // namespace curium::detail::cpu
