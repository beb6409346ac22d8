#include "curium/scans.hpp"

#include "array/dense.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/sort/chunked_scan.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

Array running(Reduction reduction, const Array& array, const Lines& lines) {
  Engine& engine = engine_of(array);
  const Dense source(array);
  const NodePtr results = allocate_node(engine, array.dtype(), array.shape());
  scan_lines(engine, reduction == Reduction::Sum ? Reducer::Sum : Reducer::Product, array.dtype(), source.data(),
             results->buffer.data(), lines);
  return array_of(results);
}

Array running_without_nan(Reduction reduction, const Array& array, const Lines& lines) {
  const Array missing = is_nan(array.evaluate());
  const Array results = running(reduction, where(missing, reduction == Reduction::Sum ? 0 : 1, array), lines);

  const Array step = seq({lines.length, 1}, 0, 1, DType::Int64, array.device());
  const Array numbered = where(reshape(missing, {lines.outer, lines.length, lines.inner}), lines.length, step);
  const Array first_number = min(numbered, {.axes = {1}, .keepdims = true});
  return where(reshape(step < first_number, array.shape()), array, results);
}

}  // namespace

Array scan(Reduction reduction, const Array& array, const ScanOptions& options) {
  if (reduction != Reduction::Sum && reduction != Reduction::Prod) {
    fail<ArgumentError>("scan: there is no running {}, only a sum and a prod", reduction);
  }
  const std::string_view name = reduction == Reduction::Sum ? "cumsum" : "cumprod";
  if (array.dtype() == DType::Bit) fail<TypeError>("{} is not defined for {}", name, array.dtype());
  const AxisGroup group(name, array.shape(), options.axes);
  if (array.size() == 0) return {array.shape(), array.dtype(), array.device()};

  const EngineGuard guard(engine_of(array));
  const auto run = options.nan && !is_integer(array.dtype()) ? running_without_nan : running;
  if (group.is_adjacent()) return run(reduction, array, group.lines());
  return group.from_rows(run(reduction, group.to_rows(array), {array.size() / group.length(), group.length(), 1}));
}

}  // namespace curium
