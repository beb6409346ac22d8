#pragma once

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "device/backend.hpp"
#include "device/caller.hpp"

namespace curium::detail::cpu {

/// Runs a graph's nodes one by one, for the tests of a GPU's plans. It takes the last branch that is ready, which is as
/// far from the recorded order as a GPU might go.
class HostGraph final : public Graph {
 public:
  HostGraph(Backend& backend, GraphWork work) : backend_(backend), work_(std::move(work)) {}

  void launch() override {
    std::vector<bool> is_done(work_.nodes.size());
    std::vector<int> order(work_.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return work_.nodes[index].branch; });
    const CooperationGuard takes_its_message_once({});
    work_.prologue();
    for (const int index : order) run_with_predecessors(index, is_done);
    work_.epilogue();
  }

 private:
  void run_with_predecessors(int last, std::vector<bool>& is_done) const {
    for (int index = 0; !is_done[last]; ++index) {
      const GraphNode& node = work_.nodes[index];
      if (is_done[index] || node.branch != work_.nodes[last].branch) continue;
      for (const int earlier : node.waits) run_with_predecessors(earlier, is_done);
      for (const Kernel& kernel : std::views::reverse(node.kernels)) backend_.run(kernel);
      if (node.call) node.call();
      is_done[index] = true;
    }
  }

  Backend& backend_;
  GraphWork work_;
};

}  // namespace curium::detail::cpu
