#include "curium/selection.hpp"

#include "array/dense.hpp"
#include "curium/elementwise.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/sort/chunked_scan.hpp"
#include "runtime/host_read.hpp"

namespace curium {

using namespace detail;

namespace {

Array select_nonzero(const Array& array, DType position_type) {
  Engine& engine = engine_of(array);
  const EngineGuard guard(engine);
  const Dense mask(array.dtype() == DType::Bit ? array : array != 0);
  const ScanPass counting = plan_scan(engine, mask.data(), {1, array.size(), 1});
  const Buffer totals = running_totals(engine, Reducer::Sum, DType::Bit, counting);
  const auto* const counts = reinterpret_cast<const std::int64_t*>(totals.data());

  std::int64_t count = 0;
  engine.download(std::as_writable_bytes(std::span(&count, 1)),
                  reinterpret_cast<const std::byte*>(counts + counting.chunks() - 1));

  const NodePtr positions = allocate_node(engine, position_type, {count});
  if (count > 0) {
    engine.backend().algorithms().select(
        position_type, {mask.data<scalar::Bit>(), counts, positions->buffer.data(), array.size(), counting.chunk});
  }
  return array_of(positions);
}

}  // namespace

Array nonzero(const Array& array) {
  const DType position_type = index_type(array.size());
  if (array.size() == 0) return {{0}, position_type, array.device()};
  return host_read(array.device(), [&] { return select_nonzero(array, position_type); });
}

}  // namespace curium
