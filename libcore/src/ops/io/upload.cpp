#include "ops/io/upload.hpp"

#include <algorithm>

#include "array/view.hpp"
#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

struct Staging {
  Staging() {
    if (data == nullptr)
      fail<OutOfMemoryError>("cannot copy to the GPU: the host cannot pin {} bytes", PinnedMemory::staging_bytes);
  }
  ~Staging() {
    std::erase(last_uses, nullptr);
    pinned_memory()->deallocate(data, PinnedMemory::staging_bytes, std::move(last_uses));
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  std::vector<std::shared_ptr<const BackendEvent>> last_uses{1};
  std::byte* data = pinned_memory()->allocate_staging();
};

}  // namespace

bool is_staged(const Engine& engine, std::int64_t bytes) {
  constexpr std::int64_t most_direct_bytes = std::int64_t{1} << 16;
  return engine.capabilities.is_asynchronous && bytes > most_direct_bytes;
}

Array upload_in_pieces(Engine& engine, DType dtype, const Dims& shape, const PieceSource& source) {
  const std::int64_t bytes = bytes_of(product(shape), dtype);
  if (bytes > PinnedMemory::staging_bytes) before_blocking();
  const Array result = [&] {
    const EngineGuard guard(engine);
    return array_of(allocate_node(engine, dtype, shape));
  }();
  for (std::int64_t offset = 0; offset < bytes; offset += PinnedMemory::staging_bytes) {
    Staging staging;
    const std::int64_t length = std::min(PinnedMemory::staging_bytes, bytes - offset);
    source(offset, {staging.data, static_cast<std::size_t>(length)});
    const EngineGuard guard(engine);
    submit(engine, {{writes(first_element(node_view(result)) + offset)},
                    Copy{Copy::Direction::ToDevice, length, staging.data, /*is_staged=*/true}});
    staging.last_uses.front() = engine.timeline().stream().record_event(BackendStream::Timing::Off);
  }
  return result;
}

}  // namespace curium::detail
