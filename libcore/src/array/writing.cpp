#include "array/writing.hpp"

#include "array/trace_state.hpp"
#include "curium/error.hpp"
#include "graph/barrier.hpp"
#include "graph/build.hpp"
#include "graph/evaluate.hpp"

namespace curium::detail {

bool has_memory(const Storage& storage) { return storage.is_allocated() && storage.node()->is_stored(); }

NodePtr node_to_write(const Storage& storage, bool replaces_all) {
  storage.claim_for_writing();
  if (replaces_all && !has_memory(storage)) {
    return allocate_node(storage.engine(), storage.dtype(), {storage.size()});
  }
  NodePtr node = storage.is_allocated() || storage.was_freed()
                     ? storage.node()
                     : constant_node(storage.engine(), {}, storage.dtype(), {storage.size()});
  evaluate(*node);
  return node;
}

void check_writable(const Array& target) {
  if (!target.impl().is_read_only) return;
  throw ArgumentError("cannot write through a broadcast view, or to memory that was imported read-only; copy it first");
}

void open_for_writing(const Array& target) {
  check_writable(target);
  if (target.size() == 0) return;
  const View& view = target.impl();
  Storage& storage = *view.storage;
  if (TraceState* const trace = TraceState::active()) trace->note_use(storage, TraceState::Use::Write);
  const Layout reach = view.offsets ? Layout::contiguous({storage.size()}) : view.layout;
  storage.bind(open_for_writing({node_to_write(storage, false), reach, std::nullopt}));
}

}  // namespace curium::detail
