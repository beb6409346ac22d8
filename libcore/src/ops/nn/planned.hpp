#pragma once

#include <optional>
#include <vector>

#include "array/call.hpp"
#include "device/networks.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

/// What a plan finds at one of its addresses: an operand, a new array, or nothing.
using PlanSlot = std::variant<std::monostate, NodeView, Output>;

/// The new arrays, which are pending. `settings` is as a Primitive's. It needs an EngineGuard.
inline std::vector<Array> call_plan(std::string_view name, const Networks::Plan& plan, std::span<const PlanSlot> slots,
                                    std::uint64_t settings) {
  std::vector<NodeView> operands;
  std::vector<Output> outputs;
  std::vector<std::size_t> kinds(slots.size());
  std::ranges::transform(slots, kinds.begin(), &PlanSlot::index);
  for (const PlanSlot& slot : slots) {
    if (const auto* const operand = std::get_if<NodeView>(&slot)) operands.push_back(*operand);
    if (const auto* const output = std::get_if<Output>(&slot)) outputs.push_back(*output);
  }
  const auto run = [plan, kinds](Invocation& call) {
    BufferUses buffers;
    std::size_t read = 0;
    std::size_t written = 0;
    for (const std::size_t kind : kinds)
      buffers.push_back(kind == 0   ? BufferUse{}
                        : kind == 1 ? reads(call.input(read++))
                                    : writes(call.output(written++)));
    const Buffer scratch = plan->scratch_bytes() > 0 ? Buffer(call.engine(), plan->scratch_bytes()) : Buffer();
    buffers.push_back(writes(scratch.start()));
    call.submit(std::move(buffers), [plan](CallContext& context) {
      plan->run(context.addresses.first(context.addresses.size() - 1), context.addresses.back());
    });
  };
  const std::vector<NodePtr> nodes =
      call_nodes({name, run, settings}, operands.front().node->engine, operands, std::move(outputs));
  std::vector<Array> results;
  std::ranges::transform(nodes, std::back_inserter(results), array_of);
  return results;
}

}  // namespace curium::detail
