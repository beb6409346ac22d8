#include "ops/sort/chunked_scan.hpp"

#include <optional>

#include "device/work.hpp"
#include "runtime/engine.hpp"
#include "support/digest.hpp"

namespace curium::detail {
namespace {

/// The type of the reducer's State.
DType state_type(Reducer reducer, DType dtype) {
  if (!accumulates(reducer)) return is_half(dtype) ? DType::SFloat : dtype;
  if (is_inexact(dtype)) return promote(dtype, DType::DFloat);
  return is_unsigned(dtype) ? DType::UInt64 : DType::Int64;
}

Lines lines_of_totals(const ScanPass& pass) { return {pass.lines.outer, pass.chunks(), pass.lines.inner}; }

/// As in ScanPass.
struct ScanBuffers {
  BufferRef source;
  std::optional<BufferRef> results = std::nullopt;
  BufferRef totals = {};
  BufferRef tile_states = {};
};

void submit_pass(const Invocation& call, Reducer reducer, DType dtype, const ScanPass& pass,
                 const ScanBuffers& buffers) {
  call.submit(
      {reads(buffers.source), writes(buffers.results.value_or(BufferRef())), writes(buffers.totals),
       writes(buffers.tile_states)},
      [=, has_results = buffers.results.has_value()] { return work_of(reducer, dtype, pass.lines, has_results); },
      [=](CallContext& context) {
        context.backend.algorithms().scan(
            reducer, dtype, {context.at(0), context.at(1), context.at(2), pass.lines, pass.chunk, context.at(3)});
      });
}

/// `results` may be `source`.
void scan_lines(const Invocation& call, Reducer reducer, DType dtype, const Lines& lines, BufferRef source,
                BufferRef results) {
  Engine& engine = call.engine();
  const ScanPass pass = plan_scan(engine, lines);
  const std::int64_t tile_state_bytes =
      pass.chunks() > 1 ? engine.backend().algorithms().tile_state_bytes(dtype, lines) : 0;
  const bool needs_totals = pass.chunks() > 1 && tile_state_bytes == 0;
  const Buffer tile_states(engine, tile_state_bytes);
  const Buffer totals(engine, needs_totals ? bytes_of(lines_of_totals(pass).size(), state_type(reducer, dtype)) : 0);
  if (needs_totals) scan_chunk_totals(call, reducer, dtype, pass, source, totals.start());
  submit_pass(call, reducer, dtype, pass, {source, results, totals.start(), tile_states.start()});
}

}  // namespace

ScanPass plan_scan(Engine& engine, const Lines& lines) {
  return {nullptr, nullptr, nullptr, lines, engine.backend().algorithms().chunk_length(lines)};
}

void scan_chunk_totals(const Invocation& call, Reducer reducer, DType dtype, const ScanPass& pass, BufferRef source,
                       BufferRef totals) {
  submit_pass(call, reducer, dtype, pass, {.source = source, .totals = totals});
  if (pass.chunks() > 1) scan_lines(call, reducer, state_type(reducer, dtype), lines_of_totals(pass), totals, totals);
}

Primitive scan_primitive(std::string_view name, Reducer reducer, const Lines& lines) {
  return {name,
          [=](Invocation& call) {
            const BufferRef source = call.input(0);
            scan_lines(call, reducer, call.operand(0).node->dtype, lines, source, call.output());
          },
          digest_of(reducer, lines.length, lines.inner)};
}

}  // namespace curium::detail
