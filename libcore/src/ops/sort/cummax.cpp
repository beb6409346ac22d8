#include "array/call.hpp"
#include "curium/functions.hpp"
#include "ops/derivatives.hpp"
#include "ops/sort/chunked_scan.hpp"
#include "ops/sort/scans.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

namespace {

Array running_extreme(std::string_view name, Reducer skipping_nan, Reducer keeping_nan, const Array& array,
                      const ScanOptions& options) {
  check_ordered(name, array.dtype());
  const Reducer reducer = options.nan && is_float(array.dtype()) ? keeping_nan : skipping_nan;
  const auto scan = [name, reducer](const Array& source, const Lines& lines) {
    return call(scan_primitive(name, reducer, lines), {dense(source)}, {source.dtype(), source.shape()});
  };
  const Array value = untaped([&] { return scan_along(name, array, options.axes, scan); });
  return is_taped(array) ? record_running_extreme(value, array, options.axes) : value;
}

}  // namespace

Array cummax(const Array& array, const ScanOptions& options) {
  return running_extreme("cummax", Reducer::Max, Reducer::MaxOrNan, array, options);
}

Array cummin(const Array& array, const ScanOptions& options) {
  return running_extreme("cummin", Reducer::Min, Reducer::MinOrNan, array, options);
}

}  // namespace curium
