#include "array/call.hpp"
#include "curium/functions.hpp"
#include "ops/derivatives.hpp"
#include "ops/sort/chunked_scan.hpp"
#include "ops/sort/scans.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

Array cummax(const Array& array, const ScanOptions& options) {
  check_ordered("cummax", array.dtype());
  if (is_taped(array)) return taped_cummax(array, options);
  const Reducer reducer = options.nan && is_float(array.dtype()) ? Reducer::MaxOrNan : Reducer::Max;
  return scan_along("cummax", array, options.axes, [reducer](const Array& source, const Lines& lines) {
    return call(scan_primitive("cummax", reducer, lines), {dense(source)}, {source.dtype(), source.shape()});
  });
}

}  // namespace curium
