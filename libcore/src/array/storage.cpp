#include "array/storage.hpp"

#include <utility>

#include "array/tape.hpp"
#include "array/trace_state.hpp"
#include "curium/error.hpp"
#include "curium/origin.hpp"
#include "graph/evaluate.hpp"
#include "graph/materialization.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

Storage::~Storage() {
  if (node_) engine_.lock().without_waiting([node = std::move(node_)] { node->owned = false; });
}

std::shared_ptr<Storage> Storage::make(Engine& engine, DType dtype, std::int64_t size) {
  auto storage = make_recycled<Storage>(engine, dtype, size);
  if (TraceState* const trace = TraceState::active()) [[unlikely]]
    trace->adopt(storage);
  return storage;
}

std::shared_ptr<Storage> Storage::holding(NodePtr node) {
  auto storage = make(node->engine, node->dtype, node->size());
  storage->bind(std::move(node));
  return storage;
}

Storage& Storage::resolve() const {
  auto& self = const_cast<Storage&>(*this);
  TraceState* const trace = TraceState::active();
  if (!is_traced_) return trace != nullptr ? trace->stand_in_for(self) : self;
  if (trace != nullptr && trace->owns(self)) return self;
  throw RecordingError(located(origin_,
                               "this array was made while a compiled function was recorded, and has no values outside "
                               "that; return it from the block, or store it into an array that was made before"));
}

const NodePtr& Storage::node() const {
  if (has_variable && variable_of(*this)) [[unlikely]]
    fail_derivative("this operation");
  const Storage& own = current();
  if (own.node_) {
    engine_.lock().claim(own.claim_);
    engine_.lock().claim(own.node_->claim);
    if (own.is_traced_) [[unlikely]]
      TraceState::active()->note_use(own, TraceState::Use::Read);
    return own.node_;
  }
  throw UnallocatedError(own.freed_ ? "cannot use an array that was freed, by `free` or at the end of a scope"
                                    : "cannot read an unallocated array; fill it or store into it first");
}

void Storage::claim_for_writing() const {
  engine_.lock().check_unclaimed(current().claim_);
  engine_.lock().claim(current().claim_);
}

void Storage::bind(NodePtr node) {
  Storage& own = current();
  own.claim_for_writing();
  if (is_eager()) evaluate(*node);
  if (own.node_) own.node_->owned = false;
  node->owned = true;
  own.node_ = std::move(node);
  own.pages_.clear();
  own.allocated_.store(true, std::memory_order_release);
  own.freed_ = false;
}

void Storage::free() {
  if (const TraceState* const trace = TraceState::active(); trace != nullptr && trace->is_external(*this))
    refuse_in_trace("freeing an array that the block did not make", "do that after the call");
  if (!node_ || size_ == 0) return;
  claim_for_writing();
  std::exchange(node_, nullptr)->owned = false;
  pages_.clear();
  allocated_ = false;
  freed_ = true;
}

Element Storage::element(std::int64_t position) {
  evaluate(*node());
  return pages().read(*node(), position);
}

}  // namespace curium::detail
