#include "ops/sort/sorted_rows.hpp"

#include "array/call.hpp"
#include "curium/error.hpp"
#include "device/algorithms.hpp"
#include "device/work.hpp"
#include "graph/build.hpp"
#include "ops/derivatives.hpp"
#include "runtime/engine.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium::detail {

void check_ordered(std::string_view operation, DType dtype) {
  if (!is_integer(dtype) && !is_float(dtype)) fail<TypeError>("{} is not defined for {}", operation, dtype);
}

namespace {

Array ordered_rows(const Array& rows, std::int64_t length, std::optional<DType> position_type) {
  Engine& engine = engine_of(rows);
  const DType result_type = position_type.value_or(rows.dtype());
  if (rows.size() == 0) return {rows.shape(), result_type, rows.device()};

  const Sort job{rows.dtype(), position_type, rows.size() / length, length};
  const auto run = [job, scratch_bytes = engine.backend().algorithms().scratch_bytes(job)](Invocation& call) {
    const BufferRef source = call.input(0);
    const Buffer scratch(call.engine(), scratch_bytes);
    call.submit(
        {reads(source), writes(call.output()), writes(scratch.start())}, [job] { return work_of(job); },
        [job](CallContext& context) {
          context.passes = context.backend.algorithms().sort(job, context.at(0), context.at(1), context.at(2));
        });
  };
  const NodeView elements = dense(rows);
  Output output{result_type, rows.shape()};
  if (is_integer(result_type)) output.bounds = position_type ? Bounds{0, length - 1} : bounds_of(elements);
  return call({position_type ? "argsort" : "sort", run, digest_of(length)}, {elements}, std::move(output));
}

}  // namespace

Array sort_rows(const Array& rows, std::int64_t length) {
  return is_taped(rows) ? taped_sort_rows(rows, length) : ordered_rows(rows, length, std::nullopt);
}

Array argsort_rows(const Array& rows, std::int64_t length) {
  return untaped([&] { return ordered_rows(rows, length, index_type(length)); });
}

Array elements_at(const Array& array, const Array& positions) {
  if (is_taped(array)) return with_positions(array, cast_node(node_view(positions), DType::Int64), true).copy();
  return array_of(gather_node(node_view_as(positions, DType::Int64), node_view(array).node));
}

}  // namespace curium::detail
