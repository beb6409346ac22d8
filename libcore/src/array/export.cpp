// Gives an array's memory to other code.

#include <exception>
#include <memory>
#include <utility>

#include "array/tape.hpp"
#include "array/writing.hpp"
#include "curium/error.hpp"
#include "curium/sharing.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// Exports all of a non-empty array's storage, so none of it may keep a reader.
const NodePtr& export_storage(const Array& array) {
  refuse_derivative("sharing memory with other code", array);
  const std::shared_ptr<Storage>& storage = array.impl().storage;
  open_for_writing(Array(std::make_shared<View>(View{storage, Layout::contiguous({storage->size()})})));
  storage->node()->buffer.export_address();
  return storage->node();
}

/// Orders the current stream after every use of an exported node, and makes it the one that later uses follow.
BackendStream& take_latest_use(Node& node) {
  node.buffer.export_address();
  return node.engine.timeline().stream();
}

/// Keeps an exported node's memory for other code.
class Lease {
 public:
  Lease(NodePtr node, bool has_own_stream) : node_(std::move(node)), has_own_stream_(has_own_stream) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  ~Lease() {
    GraphLock& lock = node_->engine.lock();
    lock.without_waiting([node = std::move(node_), has_own_stream = has_own_stream_] {
      try {
        // The other code's stream may have been destroyed by now, with its work still running.
        if (has_own_stream) take_latest_use(*node).wait_device();
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, nothing runs
      }
    });
  }

 private:
  NodePtr node_;
  bool has_own_stream_;
};

/// CUDA orders its legacy default stream, which has the handles 0 and 1, with each of the library's.
bool is_legacy_default(void* stream) { return reinterpret_cast<std::uintptr_t>(stream) <= 1; }

/// Where a stride means nothing, other code expects that of a contiguous array.
Dims plain_strides(const Layout& layout) {
  Dims strides = Layout::contiguous(layout.shape).strides;
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    if (layout.shape[axis] > 1 && layout.size() > 0) strides[axis] = layout.strides[axis];
  }
  return strides;
}

}  // namespace

void* export_data(const Array& array) {
  if (!array.is_contiguous()) {
    fail<ArgumentError>("cannot take the address of a view of shape {} that is not contiguous; copy it first",
                        array.shape());
  }
  if (array.size() == 0) return nullptr;
  const EngineGuard guard(engine_of(array));
  check_writable(array);
  return export_storage(array)->buffer.export_address() + bytes_of(array.impl().layout.offset, array.dtype());
}

std::shared_ptr<void> lease_data(const Array& array) { return export_elements(array, std::nullopt).owner; }

void* detail::export_data_as(const Array& array, DType dtype) {
  if (array.dtype() != dtype) fail<TypeError>("cannot take the address of {} elements as {}", array.dtype(), dtype);
  return export_data(array);
}

SharedElements export_elements(const Array& array, std::optional<void*> stream) {
  const View& view = array.impl();
  SharedElements shared{nullptr,           array.dtype(), array.device(), array.shape(), plain_strides(view.layout),
                        view.is_read_only, nullptr};
  if (array.size() == 0) return shared;
  if (view.offsets) {
    fail<ArgumentError>("cannot share a view of shape {}, whose elements lie at no regular strides; copy it first",
                        array.shape());
  }
  const EngineGuard guard(engine_of(array));
  const NodePtr& node = export_storage(array);
  if (stream) take_latest_use(*node).make_stream_wait(*stream);
  shared.first = node->buffer.export_address() + bytes_of(view.layout.offset, array.dtype());
  shared.owner = std::make_shared<Lease>(node, stream && !is_legacy_default(*stream));
  return shared;
}

}  // namespace curium
