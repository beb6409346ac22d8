#include "ops/sort/chunked_scan.hpp"

#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// The type of scalar::accumulator.
DType state_type(DType dtype) {
  if (is_complex(dtype)) return DType::DComplex;
  if (is_float(dtype)) return DType::DFloat;
  return is_unsigned(dtype) ? DType::UInt64 : DType::Int64;
}

}  // namespace

ScanPass plan_scan(Engine& engine, const void* source, const Lines& lines) {
  return {source, nullptr, nullptr, lines, engine.backend().algorithms().chunk_length(lines)};
}

Buffer running_totals(Engine& engine, Reducer reducer, DType dtype, ScanPass pass) {
  const Lines lines{pass.lines.outer, pass.chunks(), pass.lines.inner};
  Buffer totals(engine, bytes_of(lines.size(), state_type(dtype)));
  pass.totals = totals.data();
  engine.backend().algorithms().scan(reducer, dtype, pass);
  if (lines.length > 1) scan_lines(engine, reducer, state_type(dtype), totals.data(), totals.data(), lines);
  return totals;
}

void scan_lines(Engine& engine, Reducer reducer, DType dtype, const void* source, void* results, const Lines& lines) {
  ScanPass pass = plan_scan(engine, source, lines);
  Algorithms& algorithms = engine.backend().algorithms();
  const Buffer links(engine, pass.chunks() > 1 ? algorithms.link_bytes(dtype, lines) : 0);
  const bool needs_totals = pass.chunks() > 1 && links.data() == nullptr;
  const Buffer totals = needs_totals ? running_totals(engine, reducer, dtype, pass) : Buffer();
  pass.results = results;
  pass.totals = totals.data();
  pass.links = links.data();
  algorithms.scan(reducer, dtype, pass);
}

}  // namespace curium::detail
