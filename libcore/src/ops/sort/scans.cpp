#include "curium/scans.hpp"

#include "array/call.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/shaping.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/sort/chunked_scan.hpp"
#include "ops/sort/scans.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

std::string_view scan_name(Reduction reduction) { return reduction == Reduction::Sum ? "cumsum" : "cumprod"; }

Array running(Reduction reduction, const Array& array, const Lines& lines) {
  const Reducer reducer = reduction == Reduction::Sum ? Reducer::Sum : Reducer::Product;
  return call(scan_primitive(scan_name(reduction), reducer, lines), {dense(array)}, {array.dtype(), array.shape()});
}

Array running_without_nan(Reduction reduction, const Array& array, const Lines& lines) {
  const Array missing = is_nan(array);
  const Array results = running(reduction, where(missing, reduction == Reduction::Sum ? 0 : 1, array), lines);

  const Array step = seq({lines.length, 1}, 0, 1, DType::Int64, array.device());
  const Array numbered = where(reshape(missing, {lines.outer, lines.length, lines.inner}), lines.length, step);
  const Array first_number = min(numbered, {.axes = {1}, .keepdims = true});
  return where(reshape(step < first_number, array.shape()), array, results);
}

}  // namespace

Array detail::scan_along(std::string_view operation, const Array& array, const Dims& axes, const LineScan& scan) {
  const AxisGroup group(operation, array.shape(), axes);
  if (array.size() == 0) return {array.shape(), array.dtype(), array.device()};

  const EngineGuard guard(engine_of(array));
  if (group.is_adjacent()) return scan(array, group.lines());
  return group.from_rows(scan(group.to_rows(array), {array.size() / group.length(), group.length(), 1}));
}

Array scan(Reduction reduction, const Array& array, const ScanOptions& options) {
  if (is_taped(array)) return taped_scan(reduction, array, options);
  if (reduction != Reduction::Sum && reduction != Reduction::Prod) {
    fail<ArgumentError>("scan: there is no running {}, only a sum and a prod", reduction);
  }
  if (array.dtype() == DType::Bit) fail<TypeError>("{} is not defined for {}", scan_name(reduction), array.dtype());
  const auto run = options.nan && !is_integer(array.dtype()) ? running_without_nan : running;
  return scan_along(scan_name(reduction), array, options.axes, std::bind_front(run, reduction));
}

}  // namespace curium
