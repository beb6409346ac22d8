#include "array/storage.hpp"

#include <utility>

#include "curium/error.hpp"
#include "graph/evaluate.hpp"
#include "graph/materialization.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

Storage::~Storage() {
  if (node_) engine_.lock().without_waiting([node = std::move(node_)] { node->owned = false; });
}

std::shared_ptr<Storage> Storage::holding(NodePtr node) {
  auto storage = make_recycled<Storage>(node->engine, node->dtype, node->size());
  storage->bind(std::move(node));
  return storage;
}

const NodePtr& Storage::node() const {
  if (node_) {
    engine_.lock().claim(claim_);
    engine_.lock().claim(node_->claim);
    return node_;
  }
  throw UnallocatedError(freed_ ? "cannot use an array that was freed, by `free` or at the end of a scope"
                                : "cannot read an unallocated array; fill it or store into it first");
}

void Storage::claim_for_writing() const {
  engine_.lock().check_unclaimed(claim_);
  engine_.lock().claim(claim_);
}

void Storage::bind(NodePtr node) {
  claim_for_writing();
  if (is_eager()) evaluate(*node);
  if (node_) node_->owned = false;
  node->owned = true;
  node_ = std::move(node);
  pages.clear();
  allocated_.store(true, std::memory_order_release);
  freed_ = false;
}

void Storage::free() {
  if (!node_ || size_ == 0) return;
  claim_for_writing();
  std::exchange(node_, nullptr)->owned = false;
  pages.clear();
  allocated_ = false;
  freed_ = true;
}

Element Storage::element(std::int64_t position) {
  evaluate(*node());
  return pages.read(*node_, position);
}

}  // namespace curium::detail
