#include "curium/selection.hpp"

#include "array/call.hpp"
#include "array/tape.hpp"
#include "array/trace_state.hpp"
#include "curium/elementwise.hpp"
#include "device/work.hpp"
#include "graph/engine_guard.hpp"
#include "ops/sort/chunked_scan.hpp"
#include "runtime/host_read.hpp"

namespace curium {

using namespace detail;

namespace {

/// Int64: for each chunk of the mask, how many elements are set up to its end.
NodeView count_set(const NodeView& mask, const ScanPass& pass) {
  const auto run = [pass](Invocation& call) {
    const BufferRef source = call.input(0);
    scan_chunk_totals(call, Reducer::Sum, DType::Bit, pass, source, call.output());
  };
  return node_view(call({"count_true", run}, {mask}, {DType::Int64, {pass.chunks()}}).evaluate());
}

Array select_nonzero(const Array& array, DType position_type) {
  Engine& engine = engine_of(array);
  const EngineGuard guard(engine);
  const NodeView mask = dense(array.dtype() == DType::Bit ? array : array != 0);
  const ScanPass counting = plan_scan(engine, {1, array.size(), 1});
  const NodeView counts = count_set(mask, counting);
  if (const TraceState* const trace = TraceState::active(); trace != nullptr && trace->varies(first_element(counts)))
    refuse_in_trace("a selection whose size depends on the values",
                    "keep the size, as `where` with three arguments does");
  std::int64_t count = 0;
  download(engine, std::as_writable_bytes(std::span(&count, 1)),
           first_element(counts) + bytes_of(counting.chunks() - 1, DType::Int64));

  const SelectPass pass{nullptr, nullptr, nullptr, array.size(), counting.chunk};
  const auto run = [=](Invocation& call) {
    call.submit(
        {reads(call.input(0)), reads(call.input(1)), writes(call.output())},
        [=] { return work_of(position_type, pass); },
        [=](CallContext& context) {
          context.backend.algorithms().select(position_type, {context.at<scalar::Bit>(0), context.at<std::int64_t>(1),
                                                              context.at(2), pass.size, pass.chunk});
        });
  };
  return call({"where", run}, {mask, counts},
              {.dtype = position_type, .shape = {count}, .bounds = Bounds{0, array.size() - 1}})
      .evaluate();
}

}  // namespace

Array nonzero(const Array& array) {
  const Untaped positions_are_constant;
  const DType position_type = index_type(array.size());
  if (array.size() == 0) return {{0}, position_type, array.device()};
  return host_read(engine_of(array), [&] { return select_nonzero(array, position_type); });
}

}  // namespace curium
