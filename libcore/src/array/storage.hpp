#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "array/host_pages.hpp"
#include "graph/node.hpp"

namespace curium::detail {

/// The elements that an array and its views share. A write may give it another node, while pending
/// expressions keep the one that they were built on.
class Storage {
 public:
  Storage(Engine& engine, DType dtype, std::int64_t size) : engine_(engine), dtype_(dtype), size_(size) {}
  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// Needs the engine's lock.
  static std::shared_ptr<Storage> holding(NodePtr node);

  Engine& engine() const { return engine_; }
  DType dtype() const { return dtype_; }
  std::int64_t size() const { return size_; }
  bool is_allocated() const { return allocated_; }

  // These need the engine's lock.
  bool was_freed() const { return freed_; }
  /// Throws UnallocatedError if there is none.
  const NodePtr& node() const;
  void bind(NodePtr node);
  void free();
  /// Precedes a write. Throws Retry if another call, which has lent this one the lock, is using the storage.
  void claim_for_writing() const;
  /// Evaluates the node, and reads one of its elements.
  Element element(std::int64_t position);
  /// `bind` and `free` drop them.
  HostPages pages;

  std::atomic<std::uint64_t> scope = 0;  ///< the number of the Scope that would free it
  std::atomic<bool> kept = false;

 private:
  Engine& engine_;
  DType dtype_;
  std::int64_t size_;
  NodePtr node_;
  std::atomic<bool> allocated_ = false;
  bool freed_ = false;
  mutable std::uint32_t claim_ = 0;
};

}  // namespace curium::detail
