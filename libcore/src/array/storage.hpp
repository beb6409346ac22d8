#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "array/host_pages.hpp"
#include "graph/node.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::detail {

class TraceState;
struct Variable;

/// The elements that an array and its views share. A write may give it another node, while pending
/// expressions keep the one that they were built on.
///
/// A trace touches no real storage. While one is active, the methods go to a stand-in, which the trace owns.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  /// Use `make`.
  Storage(Engine& engine, DType dtype, std::int64_t size) : engine_(engine), dtype_(dtype), size_(size) {}
  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  static std::shared_ptr<Storage> make(Engine& engine, DType dtype, std::int64_t size);
  /// Needs the engine's lock.
  static std::shared_ptr<Storage> holding(NodePtr node);

  Engine& engine() const { return engine_; }
  DType dtype() const { return dtype_; }
  std::int64_t size() const { return size_; }
  /// During a trace, every real storage counts as allocated, and each replay checks that.
  bool is_allocated() const { return allocated_ || (!is_traced_ && Recorder::active() != nullptr); }
  /// Whether a trace made it. It has no values, and cannot be used outside that trace.
  bool is_traced() const { return is_traced_; }

  // These need the engine's lock.
  bool was_freed() const { return current().freed_; }
  /// Null if there is none. It never goes to a stand-in.
  const Node* own_node() const { return node_.get(); }
  /// Throws UnallocatedError if there is none, and GradientError if the storage is taped.
  const NodePtr& node() const;
  void bind(NodePtr node);
  void free();
  /// Precedes a write. Throws Retry if another call, which has lent this one the lock, is using the storage.
  void claim_for_writing() const;
  /// Evaluates the node, and reads one of its elements.
  Element element(std::int64_t position);
  /// `bind` and `free` drop them.
  HostPages& pages() const { return current().pages_; }

  std::atomic<std::uint64_t> scope = 0;  ///< the number of the Scope that would free it
  std::atomic<bool> kept = false;
  /// See array/tape.hpp. Only the first may be read without the engine's lock.
  mutable std::atomic<bool> has_variable = false;
  mutable std::shared_ptr<Variable> variable;

 private:
  friend class TraceState;

  /// Itself, or what stands for it in the active trace. Throws RecordingError if another trace made it.
  Storage& current() const { return is_traced_ || Recorder::is_any_open() ? resolve() : const_cast<Storage&>(*this); }
  Storage& resolve() const;

  Engine& engine_;
  DType dtype_;
  std::int64_t size_;
  NodePtr node_;
  HostPages pages_;
  std::atomic<bool> allocated_ = false;
  bool freed_ = false;
  bool is_traced_ = false;
  mutable std::uint32_t claim_ = 0;
  std::int64_t origin_ = 0;  ///< if it is traced
};

}  // namespace curium::detail
