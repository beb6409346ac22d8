#include "memory/block.hpp"

#include <exception>

#include "runtime/engine.hpp"

namespace curium::detail {

Block::Block(Engine& engine, std::int64_t bytes) : memory_(nullptr, Release{&engine, bytes}) {
  if (bytes == 0) return;
  engine.budget().admit(bytes);
  memory_.reset(engine.backend().allocate(bytes));
  if (!memory_) engine.budget().refuse(bytes);
  engine.budget().add(bytes);
}

void Block::Release::operator()(std::byte* data) const {
  engine->backend().deallocate(data, bytes);
  engine->budget().remove(bytes);
  // A call that is about to be repeated would otherwise count its allocation twice.
  if (std::uncaught_exceptions() > 0) counters().allocated_bytes -= bytes;
}

}  // namespace curium::detail
