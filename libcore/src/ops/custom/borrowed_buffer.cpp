#include "ops/custom/borrowed_buffer.hpp"

#include <utility>

#include "array/writing.hpp"
#include "device/caller.hpp"
#include "graph/bounds.hpp"
#include "graph/build.hpp"
#include "graph/evaluate.hpp"
#include "ops/index/assignment.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

namespace {

/// The usual state of an output in a loop, in which the barrier has no reader to save.
bool is_stored_and_unread(const Array& array) {
  const Storage& storage = *array.impl().storage;
  if (array.impl().is_read_only || !storage.is_allocated()) return false;
  Node& node = *storage.node();
  return node.is_stored() && node.readers.overlapping({0, storage.size()}).empty();
}

void prepare_output(const Array& array) {
  if (Recorder::active() != nullptr || !is_stored_and_unread(array)) return open_for_writing(array);
  Storage& storage = *array.impl().storage;
  Node& node = *storage.node();
  storage.claim_for_writing();
  storage.engine().lock().check_unclaimed(node.claim);
  forget_bounds(node, nullptr);
  storage.pages().clear();
}

}  // namespace

BorrowedBuffer::BorrowedBuffer(Array array, Access access, std::size_t alignment)
    : array_(std::move(array)), access_(access), is_empty_(array_.size() == 0) {
  if (is_empty_) return;
  if (access == Access::ReadAndWrite) prepare_output(array_);
  if (needs_copy(array_, alignment)) {
    copy_ = stored_copy(node_view(array_));
  } else if (access == Access::Read) {
    evaluate(*array_.impl().storage->node());
  }
}

bool BorrowedBuffer::needs_copy(const Array& array, std::size_t alignment) {
  const std::int64_t offset = array.impl().layout.offset;
  return !array.is_contiguous() || (offset != 0 && bytes_of(offset, array.dtype()) % alignment != 0);
}

BufferUse BorrowedBuffer::use() const {
  if (is_empty_) return {};
  // Looked up only now, because borrowing another view of the same storage may have moved it.
  return {copy_ ? copy_->buffer.start() : first_element(node_view(array_)), access_ == Access::ReadAndWrite};
}

void BorrowedBuffer::give_back() const {
  if (!copy_ || access_ == Access::Read) return;
  const PastRetrying launched;
  write(array_, cast_node(whole(copy_), array_.dtype()));
}

}  // namespace curium::detail
