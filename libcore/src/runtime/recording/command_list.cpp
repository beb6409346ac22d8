#include "runtime/recording/command_list.hpp"

#include <optional>

#include "curium/origin.hpp"
#include "device/profile_sink.hpp"
#include "ir/snippet.hpp"
#include "support/digest.hpp"

namespace curium::detail {

namespace {

void add_snippet(Digest& digest, const Snippet& snippet) {
  digest.add(snippet.preamble, snippet.body, snippet.state_type, snippet.identity, snippet.merge, snippet.finish);
  for (const Snippet::Argument& argument : snippet.arguments) digest.add(argument.name, argument.role, argument.value);
}

void add_kernel(Digest& digest, const Kernel& kernel) {
  digest.add(kernel.shape, kernel.result, kernel.kept_rank());
  for (const Access& access : kernel.accesses) digest.add(access.dtype, access.offset, access.strides);
  for (const Element& constant : kernel.constants) digest.add(std::bit_cast<std::array<std::uint64_t, 2>>(constant));
  for (const Step& step : kernel.steps) digest.add(step.kind, step.dtype, step.op, step.slot, step.used_inputs());
  if (kernel.reduction) digest.add(kernel.reduction->reducer, kernel.reduction->reduced_axis_is_fastest);
  if (kernel.scatter) digest.add(kernel.scatter->positions, kernel.scatter->collision);
  for (const auto& [reducer, result, output] : kernel.siblings) digest.add(reducer, result, output);
  for (const auto& [result, output] : kernel.extra_outputs) digest.add(result, output);
  for (const InnerReduction& inner : kernel.inner_reductions) digest.add(inner.reduction.reducer, inner.length);
  if (kernel.snippet != nullptr) add_snippet(digest, *kernel.snippet);
  for (const ScalarCall& call : kernel.calls) digest.add(call.routine->digest, call.inputs);
}

}  // namespace

void RecordedCommand::submit(Engine& engine, std::span<const BufferRef> places,
                             std::span<const Element> parameters) const {
  BufferUses buffers;
  buffers.reserve(uses.size());
  for (const auto& [buffer, offset, is_written, is_optional] : uses) {
    const BufferRef place = buffer != RecordedUse::no_buffer ? places[buffer] + offset : BufferRef();
    buffers.push_back({place, is_written, is_optional});
  }

  std::optional<OriginGuard> line;
  if (origin != 0 && is_profiling()) line.emplace(origin);
  if (kernel() != nullptr) return detail::submit(engine, {std::move(buffers), KernelLaunch{*kernel()}});
  const auto issue = [&](CallContext& context) {
    context.parameters = parameters;
    call()->issue(context);
  };
  detail::submit(engine, {std::move(buffers), LibraryCall{std::cref(call()->describe), issue}});
}

std::uint64_t digest_of_command(const RecordedCommand& command) {
  Digest digest;
  for (const RecordedUse& use : command.uses) digest.add(use.buffer, use.offset, use.is_written);
  if (command.kernel() == nullptr) return digest.add(command.call()->identity).value();
  add_kernel(digest, *command.kernel());
  return digest.value();
}

}  // namespace curium::detail
