#pragma once

#include <optional>
#include <span>

#include "array/view.hpp"
#include "support/recycler.hpp"

namespace curium::detail {

/// The arrays of one call, as a recording sees them. It needs the lock of their engine.
///
/// A recording is bound to the part of each storage that they lie in, and not to where that starts. So one serves every
/// batch that is sliced from a table.
class CallArguments {
 public:
  struct Memory {
    Storage* storage;
    Span span;  ///< it starts on 16 bytes
    bool is_whole() const { return span.end - span.begin == storage->size(); }
  };

  explicit CallArguments(std::span<const Array> arrays);

  /// The distinct storages, in the order in which they are met.
  std::span<const Memory> memories() const { return memories_; }
  /// Equal for two calls that one recording can serve: it has their types, shapes, layouts and aliasing.
  RecycledVector<std::int64_t> signature() const;

  /// An argument as a view of other storages, one for each memory.
  Array view_in(std::size_t argument, std::span<const std::shared_ptr<Storage>> storages) const;

 private:
  struct Place {
    std::size_t elements;
    std::optional<std::size_t> offsets;
  };

  std::int64_t offset_in_memory(std::size_t argument) const;

  std::span<const Array> arrays_;
  RecycledVector<Memory> memories_;
  RecycledVector<Place> places_;
};

}  // namespace curium::detail
