#include "array/memoized.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "graph/evaluate.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/digest.hpp"

namespace curium::detail {
namespace {

/// Memos take at most one part in so many of a device's memory.
constexpr std::int64_t memo_share = 64;

/// Whether its elements are there, and change only through the write barrier.
bool is_settled(const Array& array) {
  if (array.impl().offsets || is_taped(array)) return false;
  const Node& node = *array.impl().storage->node();
  return node.is_stored() && !node.buffer.must_stay();
}

/// The sources of one result.
class Sources {
 public:
  explicit Sources(std::uint64_t settings) { digest_.add(settings); }

  void add(const Array* array) {
    if (array == nullptr) {
      digest_.add(0);
      return;
    }
    const View& view = array->impl();
    nodes_.push_back(view.storage->node().get());
    digest_.add(nodes_.back(), view.layout.shape, view.layout.strides, view.layout.offset);
  }

  bool include(const Node& node) const { return std::ranges::count(nodes_, &node) > 0; }

  /// Null if this is the first time since a write that the result is asked for.
  std::shared_ptr<Memo> memo() const {
    const auto memo_of = [](const Node* node) { return node->findings ? node->findings->memo.get() : nullptr; };
    const Memo* const first = memo_of(nodes_.front());
    const bool is_shared = std::ranges::all_of(nodes_, [&](const Node* node) { return memo_of(node) == first; });
    return first != nullptr && is_shared && first->key == digest_.value() ? nodes_.front()->findings->memo : nullptr;
  }

  void start_memo() const {
    const auto memo = make_recycled<Memo>(nodes_.front()->engine.memos, digest_.value());
    for (Node* const node : nodes_) findings_of(*node).memo = memo;
  }

 private:
  std::vector<Node*> nodes_;
  Digest digest_;
};

void keep_if_room(Memo& memo, const NodeView& result) {
  Node& node = *result.node;
  Engine& engine = node.engine;
  if (engine.budget().is_half_full() || engine.memos.bytes() + node.bytes() > engine.budget().capacity() / memo_share)
    return;
  store_if_room(node);
  // While it is pending it holds its sources, which hold the memo.
  if (node.is_stored()) memo.keep(result.node, result.layout, node.bytes());
}

}  // namespace

Array memoized(std::initializer_list<const Array*> sources, std::uint64_t settings,
               const std::function<Array()>& compute) {
  const auto may_change = [](const Array* source) { return source != nullptr && !is_settled(*source); };
  if (Recorder::active() != nullptr || std::ranges::any_of(sources, may_change)) return compute();
  Sources all(settings);
  for (const Array* const source : sources) all.add(source);
  const std::shared_ptr<Memo> memo = all.memo();
  if (memo && memo->node) return with_layout(array_of(memo->node), memo->layout);

  Array result = compute();
  const NodeView elements = node_view(result);
  if (all.include(*elements.node)) return result;  // a mere view costs nothing, and would keep itself alive
  if (memo) {
    keep_if_room(*memo, elements);
  } else {
    all.start_memo();
  }
  return result;
}

}  // namespace curium::detail
