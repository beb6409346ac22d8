#include "graph/plan.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <variant>

#include "graph/evaluate.hpp"
#include "ir/loop_nest.hpp"
#include "runtime/engine.hpp"
#include "scalar/philox.hpp"

namespace curium::detail {
namespace {

/// A broadcast repeats at most this many cheap values.
constexpr int max_repeated_values = 12;

/// The operands of joins are not in a node's cost estimate. They are fused up to this many steps in a kernel.
constexpr int max_steps_with_parts = 128;

constexpr std::int64_t max_glance_size = 4096;

/// For an access whose positions do not follow from the point.
Dims no_strides(const Dims& shape) { return Dims::filled(shape.size(), 0); }

}  // namespace

Plan::Plan(Engine& engine, const Dims& shape) : engine_(engine) {
  kernel_.shape = shape;
  add_indices(no_strides(shape));
}

Plan::Plan(const NodeView& source, Nesting::Mode nesting, Joins joins)
    : engine_(source.node->engine), nesting_(nesting), joins_(joins), origin_(source.node->origin) {
  const auto values = static_cast<std::size_t>(source.node->cost.values) + 1;
  visits_.reserve(2 * values);  // with a constant for each
  kernel_.steps.reserve(2 * values);
  kernel_.accesses.reserve(values);
  buffers_.reserve(values);
  Layout layout = source.layout;
  if (nesting != Nesting::Mode::None) layout.add_axis(1, 0);
  kernel_.shape = layout.shape;
  add_access({nullptr, source.node->dtype, 0, no_strides(kernel_.shape)});
  store_calls_beneath(*source.node);
  kernel_.result = lower(source.node, layout);
  kernel_.row_rank = nesting_.row_rank();
}

void Plan::scatter_by(const NodeView& offsets, Scatter::Collision collision) {
  kernel_.scatter = Scatter{add_value(offsets), collision};
}

void Plan::write(BufferRef target, const Layout& layout) {
  Access& output = kernel_.accesses.front();
  output.base = &unbound_memory;
  buffers_.front() = writes(target);
  if (!kernel_.scatter) {
    output.offset = layout.offset;
    std::ranges::copy(layout.strides, output.strides.begin());
    if (!layout.is_contiguous()) reorder_axes(kernel_, layout.axes_by_stride());
  }
  run();
}

void Plan::add_output(const NodeView& view, BufferRef target, const Layout& layout) {
  const std::uint16_t value = add_value(view);
  const DType dtype = view.node->dtype;
  kernel_.extra_outputs.push_back(
      {value, add_memory(writes(target + bytes_of(layout.offset, dtype)), dtype, layout.strides)});
}

bool Plan::computes(const NodeView& view) const {
  return std::ranges::any_of(
      visits_, [&](const Visit& visit) { return visit.node == view.node && visit.layout == view.layout; });
}

bool Plan::reads_only_in_place(const NodeView& view) const {
  const Span span = view.layout.span();
  return std::ranges::count(gathered_, view.node) == 0 && std::ranges::all_of(visits_, [&](const Visit& visit) {
           if (visit.node != view.node || visit.layout == view.layout) return true;
           return visit.layout.span().end <= span.begin || visit.layout.span().begin >= span.end;
         });
}

void Plan::add_sibling(Reducer reducer, std::uint16_t value, BufferRef output, DType dtype) {
  kernel_.siblings.push_back({reducer, value, add_memory(writes(output), dtype, no_strides(kernel_.shape))});
}

void Plan::reduce(const ReduceSpec& reduction, BufferRef output, DType dtype, std::shared_ptr<const Snippet> snippet) {
  kernel_.reduction = reduction;
  kernel_.snippet = std::move(snippet);
  buffers_.front() = writes(output);
  kernel_.accesses.front().base = &unbound_memory;
  kernel_.accesses.front().dtype = dtype;
  run();
}

/// The snippet writes its own outputs, which leaves the first access to give the positions.
void Plan::map(std::shared_ptr<const Snippet> snippet) {
  kernel_.snippet = std::move(snippet);
  kernel_.accesses.front().strides = Layout::contiguous(kernel_.shape).strides;
  run();
}

std::uint16_t Plan::add_routine(const std::shared_ptr<const ScalarRoutine>& routine,
                                std::span<const NodeView> operands) {
  ScalarCall call{routine, {}};
  for (const NodeView& input : operands.first(routine->input_count)) call.inputs.push_back(add_value(input));
  return add_call(std::move(call), operands.subspan(routine->input_count));
}

void Plan::run_routine(std::uint16_t step, std::span<const BufferRef> targets) {
  kernel_.result = step;
  kernel_.has_output = !targets.empty();
  if (targets.empty()) return run();
  const Layout layout = Layout::contiguous(kernel_.shape);
  const std::vector<DType>& types = kernel_.calls.back().routine->outputs;
  for (std::size_t index = 1; index < targets.size(); ++index) {
    const std::uint16_t result = add_step({.kind = Step::Kind::Result,
                                           .dtype = types[index],
                                           .slot = static_cast<std::uint16_t>(index),
                                           .inputs = {step}});
    kernel_.extra_outputs.push_back({result, add_memory(writes(targets[index]), types[index], layout.strides)});
  }
  kernel_.accesses.front().dtype = types.front();
  write(targets.front(), layout);
}

void Plan::run() {
  collapse_axes(kernel_);
  submit(engine_, {std::move(buffers_), KernelLaunch{std::move(kernel_)}, origin_});
  for (const Visit& visit : visits_) {
    // A glance at a large array, as by `inspect`, is no sign that all of it will be wanted.
    if (visit.node->size() < least_tuned_size || visit.layout.size() > max_glance_size) ++visit.node->computations;
  }
}

std::uint16_t Plan::add_value(const NodeView& view) {
  store_calls_beneath(*view.node);
  return lower(view.node, view.layout);
}

std::uint16_t Plan::lower(const NodePtr& node, const Layout& layout) {
  if (cut_) return 0;
  for (const Visit& visit : visits_) {
    if (visit.node == node && visit.layout == layout) return visit.step;
  }
  engine_.lock().claim(node->claim);
  const std::uint16_t step = lower_new(*node, layout);
  visits_.push_back({node, layout, step});
  return step;
}

std::uint16_t Plan::lower_new(Node& node, const Layout& layout) {
  if (node.pieces && joins_ != Joins::Whole) {
    if (const auto step = lower_piece(node, layout)) return *step;
  }
  switch (node.kind) {
    case Node::Kind::Stored:
      return add_step({.kind = Step::Kind::Load, .dtype = node.dtype, .slot = add_access(node, layout)});
    case Node::Kind::Position:
      return add_step({.kind = Step::Kind::Position, .dtype = node.dtype, .slot = add_access(node, layout)});
    case Node::Kind::Random: return lower_random(node, layout);
    case Node::Kind::Routine: return lower_routine(node, layout);
    case Node::Kind::Constant:
      return add_step({.kind = Step::Kind::Constant, .dtype = node.dtype, .slot = add_constant(node.constant)});
    case Node::Kind::Reduce:
      if (const auto step = lower_reduction(node, layout)) return *step;
      [[fallthrough]];
    case Node::Kind::Call: evaluate(node); return lower_new(node, layout);
    default: return lower_expression(node, layout);
  }
}

std::uint16_t Plan::lower_routine(Node& node, const Layout& layout) {
  const std::shared_ptr<const ScalarRoutine> routine = node.routine;
  // A loop is too dear to run for each slice of a stencil, and a failure must not depend on the part that is read.
  const bool needs_whole = routine->has_loop || routine->may_raise();
  bool fuses = needs_whole ? layout.size() == node.size() && !layout.repeats() : is_worth_fusing(node, layout);
  std::vector<NodeView> operands(node.operands.begin(), node.operands.end());
  const std::span inputs = std::span(operands).first(routine->input_count);
  for (NodeView& input : inputs) {
    const std::optional<Layout> composed = fuses ? compose(layout, input.layout) : std::nullopt;
    fuses = composed.has_value();
    if (composed) input.layout = *composed;
  }
  if (!fuses) {
    evaluate(node);
    return lower_new(node, layout);
  }
  ScalarCall call{routine, {}};
  for (const NodeView& input : inputs) call.inputs.push_back(lower(input.node, input.layout));
  return add_call(std::move(call), std::span(operands).subspan(inputs.size()));
}

std::uint16_t Plan::add_call(ScalarCall call, std::span<const NodeView> memories) {
  const ScalarRoutine& routine = *call.routine;
  for (std::size_t index = 0; index < memories.size(); ++index) {
    const auto& [node, layout] = memories[index];
    evaluate(*node);
    engine_.lock().claim(node->claim);
    gathered_.push_back(node);
    const Access access{&unbound_memory, node->dtype, layout.size() > 0 ? layout.offset : 0, no_strides(kernel_.shape)};
    call.memories.push_back({add_access(access, {node->buffer.start(), routine.is_written[index]}),
                             static_cast<std::uint16_t>(kernel_.constants.size())});
    call.has_wide_offsets |= node->size() > INT32_MAX;
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
      add_constant(std::bit_cast<Element>(MemoryAxis{layout.shape[axis], layout.strides[axis]}));
      call.has_wide_offsets |= layout.shape[axis] > INT32_MAX;
    }
  }
  if (routine.may_raise()) {
    call.ticket = add_constant({});
    add_constant(to_element(routine.first_failure, DType::Int64));
  }
  kernel_.calls.push_back(std::move(call));
  return add_step({.kind = Step::Kind::Routine,
                   .dtype = routine.outputs.empty() ? DType::Bit : routine.outputs.front(),
                   .slot = static_cast<std::uint16_t>(kernel_.calls.size() - 1)});
}

std::uint16_t Plan::lower_random(const Node& node, const Layout& layout) {
  Step step{.kind = Step::Kind::Random, .dtype = node.dtype};
  Access positions{nullptr, node.dtype, layout.offset, layout.strides, /*is_padded=*/true};
  step.loads_stream = node.buffer.start().allocation != nullptr;
  if (step.loads_stream) {
    const auto blocks = static_cast<std::int64_t>(std::bit_cast<scalar::RandomStream>(node.constant).first_counter);
    positions.offset += blocks * static_cast<std::int64_t>(sizeof(scalar::RandomBlock) / size_of(node.dtype));
    step.stream = add_memory(reads(node.buffer.start()), DType::DComplex, no_strides(layout.shape));
  } else {
    step.stream = add_constant(node.constant);
  }
  step.slot = add_access(positions);
  return add_step(step);
}

std::optional<std::uint16_t> Plan::lower_piece(Node& join, const Layout& layout) {
  // A concatenation that is wanted again is stored, as any other call is.
  const bool is_call = join.kind == Node::Kind::Call;
  if (is_call && join.computations > 0) return std::nullopt;
  const auto found = piece_at(join, layout);
  if (const auto* const cut = std::get_if<Cut>(&found)) {
    cut_ = *cut;
    return 0;
  }
  const auto* const piece = std::get_if<NodeView>(&found);
  if (piece == nullptr) return std::nullopt;

  Node& part = *piece->node;
  // What is rolled or padded is nearly always read in other places too.
  const bool is_read_again =
      !is_call || std::ranges::any_of(visits_, [&](const Visit& visit) { return visit.node.get() == &join; });
  if (part.is_expression() &&
      (joins_ == Joins::StoredParts || (is_read_again && part.cost.costly) || part.cost.reduction_levels > 0 ||
       std::ssize(kernel_.steps) + part.cost.values > max_steps_with_parts))
    evaluate(part);
  return lower(piece->node, piece->layout);
}

bool Plan::is_inside_reduction(const Layout& layout) const {
  return nesting_.mode() != Nesting::Mode::None && layout.shape.back() > 1;
}

/// The layout must not move along the inner axis.
Layout Plan::outside_reduction(const Layout& layout) const {
  Layout outside = layout;
  outside.shape.back() = 1;
  return outside.broadcast_to(kernel_.shape);
}

std::optional<std::uint16_t> Plan::lower_reduction(Node& node, const Layout& layout) {
  if (is_inside_reduction(layout)) {
    // One reduction may use another of the same row, which is done by then.
    if (nesting_.mode() != Nesting::Mode::PerRow || layout.strides.back() != 0) return std::nullopt;
    return lower(node.shared_from_this(), outside_reduction(layout));
  }
  const std::optional<Layout> operand = nesting_.admit(node, layout);
  if (!operand) return std::nullopt;
  const InnerReduction reduction{node.reduction, node.size(), reduced_length(node),
                                 add_constant(to_element(reduced_length(node), DType::Int64))};
  const std::uint16_t input = lower(node.operands[0].node, *operand);
  kernel_.inner_reductions.push_back(reduction);
  return add_step({.kind = Step::Kind::Reduce,
                   .dtype = node.dtype,
                   .slot = static_cast<std::uint16_t>(kernel_.inner_reductions.size() - 1),
                   .inputs = {input}});
}

bool Plan::is_worth_fusing(const Node& node, const Layout& layout) const {
  if (!layout.repeats() || (!node.cost.costly && node.cost.values <= max_repeated_values)) return true;
  if (nesting_.mode() == Nesting::Mode::PerPoint)
    return !is_inside_reduction(layout) && nesting_.nests_beneath(node, layout);
  if (nesting_.mode() == Nesting::Mode::None || (is_inside_reduction(layout) && layout.strides.back() != 0))
    return false;
  return nesting_.nests_beneath(node, outside_reduction(layout));
}

std::uint16_t Plan::lower_expression(Node& node, const Layout& layout) {
  std::array<Layout, max_arity> layouts;
  const std::size_t count = node.kind == Node::Kind::Apply ? node.operands.size() : 1;
  bool fuses = is_worth_fusing(node, layout);
  for (std::size_t i = 0; fuses && i < count; ++i) {
    auto composed = compose(layout, node.operands[i].layout);
    fuses = composed.has_value();
    if (composed) layouts.at(i) = std::move(*composed);
  }
  if (!fuses) {
    evaluate(node);
    return lower_new(node, layout);
  }

  Step step{.kind = Step::Kind::Apply, .dtype = node.dtype, .op = node.op};
  for (std::size_t i = 0; i < count; ++i) step.inputs.at(i) = lower(node.operands[i].node, layouts.at(i));
  if (node.kind == Node::Kind::Cast) {
    if (node.operands[0].node->dtype == node.dtype) return step.inputs[0];
    step.kind = Step::Kind::Cast;
  } else if (node.kind == Node::Kind::Gather) {
    const NodePtr& source = node.operands[1].node;
    evaluate(*source);
    engine_.lock().claim(source->claim);
    gathered_.push_back(source);
    step.kind = Step::Kind::Gather;
    step.slot = add_access(*source, Layout::still(layout.shape));
  }
  return add_step(step);
}

std::uint16_t Plan::add_access(const Node& node, const Layout& layout) {
  const bool is_padded = !node.buffer.is_exported();  // as other code's memory is from the start
  return add_access(
      {node.is_stored() ? &unbound_memory : nullptr, node.dtype, layout.offset, layout.strides, is_padded},
      reads(node.buffer.start()));
}

/// A back end takes every base to be aligned, so the place's own offset goes into the access.
std::uint16_t Plan::add_memory(BufferUse use, DType dtype, const Dims& strides) {
  const std::int64_t offset = std::exchange(use.place.offset, 0) / bytes_of(1, dtype);
  return add_access({&unbound_memory, dtype, offset, strides}, use);
}

std::uint16_t Plan::add_indices(const Dims& strides) { return add_access({nullptr, DType::Int64, 0, strides}); }

std::uint16_t Plan::add_access(const Access& access, BufferUse use) {
  kernel_.accesses.push_back(access);
  buffers_.push_back(use);
  return static_cast<std::uint16_t>(kernel_.accesses.size() - 1);
}

std::uint16_t Plan::add_load(std::uint16_t access) {
  return add_step({.kind = Step::Kind::Load, .dtype = kernel_.accesses[access].dtype, .slot = access});
}

std::uint16_t Plan::add_constant(const Element& value) {
  kernel_.constants.push_back(value);
  return static_cast<std::uint16_t>(kernel_.constants.size() - 1);
}

std::uint16_t Plan::add_step(const Step& step) {
  kernel_.steps.push_back(step);
  return static_cast<std::uint16_t>(kernel_.steps.size() - 1);
}

}  // namespace curium::detail
