#include "ops/sort/sorted_rows.hpp"

#include "array/dense.hpp"
#include "curium/error.hpp"
#include "device/algorithms.hpp"
#include "graph/build.hpp"
#include "runtime/engine.hpp"
#include "support/message.hpp"

namespace curium::detail {

void check_ordered(std::string_view operation, DType dtype) {
  if (!is_integer(dtype) && !is_float(dtype)) fail<TypeError>("{} is not defined for {}", operation, dtype);
}

Array sort_rows(const Array& rows, std::int64_t length, std::optional<DType> position_type) {
  Engine& engine = engine_of(rows);
  const DType result_type = position_type.value_or(rows.dtype());
  if (rows.size() == 0) return {rows.shape(), result_type, rows.device()};

  Algorithms& algorithms = engine.backend().algorithms();
  const Sort job{rows.dtype(), position_type, rows.size() / length, length};
  const Dense source(rows);
  const Buffer scratch(engine, algorithms.scratch_bytes(job));
  const NodePtr sorted = allocate_node(engine, result_type, rows.shape());
  algorithms.sort(job, source.data(), sorted->buffer.data(), scratch.data());
  return array_of(sorted);
}

Array elements_at(const Array& array, const Array& positions) {
  return array_of(gather_node(node_view_as(positions, DType::Int64), node_view(array).node));
}

}  // namespace curium::detail
