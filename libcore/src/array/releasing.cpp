// By the time that a garbage collector gives arrays up, they have left the cache. Released one by one, each would wait
// for its view, then its storage, then its node and then that one's edges.

#include <mutex>

#include "array/view.hpp"
#include "runtime/engine.hpp"
#include "support/prefetch.hpp"

namespace curium::detail {

void release_together(std::span<std::optional<Array>> arrays) noexcept {
  const auto each_view = [&](auto visit) {
    for (const std::optional<Array>& array : arrays) {
      if (array) visit(array->impl());
    }
  };
  Engine* engine = nullptr;
  each_view([](const View& view) { prefetch_shared(&view); });
  each_view([](const View& view) { prefetch_shared(view.storage.get()); });
  each_view([&](const View& view) { engine = &view.storage->engine(); });
  if (engine == nullptr) return;

  const std::unique_lock held(engine->lock(), std::try_to_lock);
  const auto each_node = [&](auto visit) {
    each_view([&](const View& view) {
      if (held && &view.storage->engine() == engine && view.storage->own_node() != nullptr)
        visit(*view.storage->own_node());
    });
  };
  each_node([](const Node& node) { prefetch_shared(&node); });
  each_node([](const Node& node) {
    prefetch(node.operands.data(), node.operands.size() * sizeof(Edge));
    node.buffer.prefetch();
  });
  for (std::optional<Array>& array : arrays) array.reset();
}

}  // namespace curium::detail
