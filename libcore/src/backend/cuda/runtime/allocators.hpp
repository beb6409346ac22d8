#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "backend/cuda/runtime/context.hpp"

namespace curium::detail::cuda {

/// Where a GPU's memory comes from. All but `allocate` may be called from any thread.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// For use in the context's stream. Null if there is no room.
  virtual std::byte* allocate(std::int64_t bytes) = 0;
  /// It does not wait. The memory is reused after the work that `stream` has so far.
  virtual void deallocate(std::byte* data, CUstream stream) = 0;
  /// Gives the memory whose last use is known to be over back to the driver.
  virtual void trim() = 0;
  /// Lets another GPU's copies reach the memory over their link. Without that, the driver stages them.
  virtual void open_to(CUdevice peer) = 0;
};

bool has_memory_pools(const Context& context);

/// Allocates and frees in a stream's order, so that neither waits. It keeps up to `limit` bytes for reuse.
std::unique_ptr<Allocator> make_stream_ordered_allocator(const Context& context, std::int64_t limit);

/// For a GPU with no memory pools, such as some virtual ones. Freeing waits there, so it is left to the next
/// allocation.
std::unique_ptr<Allocator> make_plain_allocator(const Context& context);

}  // namespace curium::detail::cuda
