#include "array/tape.hpp"

#include <algorithm>
#include <utility>

#include "curium/error.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

Variable::Input input_for(const Operand& operand) {
  if (operand.array() == nullptr || operand.array()->size() == 0) return {};
  Variable::Input input{variable_of(*operand.array()->impl().storage), operand.array()->impl()};
  input.view.storage = nullptr;
  return input;
}

/// It is on its inputs' open tapes, but no storage has it yet.
std::shared_ptr<Variable> make_variable(const Array& whole, std::vector<Variable::Input> inputs,
                                        const std::shared_ptr<TapeState>& own) {
  auto variable = std::make_shared<Variable>(whole.shape(), whole.dtype(), whole.device());
  if (own) variable->tapes.push_back(own);
  for (const Variable::Input& input : inputs) {
    if (!input.variable) continue;
    std::ranges::copy_if(input.variable->tapes, std::back_inserter(variable->tapes), [&](const auto& tape) {
      return tape->is_open && std::ranges::count(variable->tapes, tape) == 0;
    });
  }
  variable->inputs = std::move(inputs);
  for (const std::shared_ptr<TapeState>& tape : variable->tapes) {
    const std::lock_guard held(tape->mutex);
    if (!tape->is_open) continue;
    tape->variables.push_back(variable);
    ++variable->holders;
  }
  if (variable->holders == 0) variable->inputs.clear();
  return variable;
}

/// Needs the engine's lock.
void attach(Storage& storage, std::shared_ptr<Variable> variable) {
  storage.has_variable = variable->holders > 0;
  storage.variable = storage.has_variable ? std::move(variable) : nullptr;
}

/// An order of the axes, other than their own, in which the elements are adjacent; or else none.
Dims transposed_order(const View& view) {
  if (view.offsets || view.layout.is_contiguous()) return {};
  return view.layout.dense_order().value_or(Dims{});
}

Array in_order(const Array& array, const Dims& order) {
  return order.empty() ? array : with_layout(array, array.impl().layout.permuted(order));
}

}  // namespace

bool Variable::is_on_open_tape() const {
  return std::ranges::any_of(tapes, [](const auto& tape) { return tape->is_open.load(); });
}

void Variable::release() {
  if (--holders > 0) return;
  pullback = nullptr;
  inputs.clear();
}

std::shared_ptr<Variable> variable_of(const Storage& storage) {
  if (!storage.has_variable || Untaped::is_active()) return nullptr;
  const std::lock_guard held(storage.engine().lock());
  if (storage.variable && !storage.variable->is_on_open_tape()) {
    storage.has_variable = false;
    storage.variable = nullptr;
  }
  return storage.variable;
}

void fail_derivative(std::string_view operation) {
  fail<GradientError>(
      "{} has no derivative, and this array depends on what is being differentiated; pass it through stop_gradient, "
      "or give the derivative with custom_gradient",
      operation);
}

void refuse_derivative(std::string_view operation, const Array& array) {
  if (is_taped(array)) fail_derivative(operation);
}

Array record_result(const Array& value, std::span<const Operand> inputs,
                    const std::function<Pullback(const Array& result)>& make, const std::shared_ptr<TapeState>& own) {
  if (value.size() == 0) return value;
  const EngineGuard guard(engine_of(value));
  const Storage& storage = *value.impl().storage;
  const long holders = storage.is_traced() ? 2 : 1;  // a trace keeps all that it made
  const bool is_new = !value.is_view() && value.is_contiguous() && value.size() == storage.size() &&
                      !storage.has_variable && value.impl().storage.use_count() == holders;
  Array result = is_new ? value : untaped([&] { return value.copy(); });
  std::vector<Variable::Input> read(inputs.size());
  std::ranges::transform(inputs, read.begin(), input_for);
  const std::shared_ptr<Variable> variable = make_variable(result, std::move(read), own);
  if (variable->holders == 0) return result;
  attach(*result.impl().storage, variable);
  variable->pullback = make(result);
  return result;
}

Array record(const Array& value, const Array& input, std::function<Array(const Array& cotangent)> pullback) {
  const Operand operand = input;
  return record_result(value, {&operand, 1}, [&](const Array& /*result*/) -> Pullback {
    return [pullback = std::move(pullback)](const Array& cotangent, const auto& /*wanted*/) {
      return Cotangents{pullback(cotangent)};
    };
  });
}

void record_write(const Array& target, const Operand& source, bool replaces_all, const std::function<void()>& write,
                  const std::function<Pullback()>& make) {
  const EngineGuard guard(engine_of(target));
  const Array whole = whole_storage(target);
  const std::shared_ptr<Variable> variable =
      make_variable(whole, {input_for(source), replaces_all ? Variable::Input{} : input_for(whole)}, nullptr);
  variable->is_write = true;
  untaped(write);
  attach(*target.impl().storage, variable);
  const CooperationGuard never_retries({});
  if (variable->holders > 0) variable->pullback = make();
}

Array view_on(const Array& whole, View view) {
  view.storage = whole.impl().storage;
  view.is_derived = true;
  view.is_read_only = false;
  return Array(make_recycled<View>(std::move(view)));
}

Array whole_storage(const Array& array) {
  return view_on(array, {nullptr, Layout::contiguous({array.impl().storage->size()})});
}

/// A library's results may depend on strides, so a transposed matrix stays one.
Saved::Saved(const Array& array)
    : original_(array), order_(transposed_order(array.impl())), copy_(in_order(array, order_).copy()) {}

/// Until a write redirects it, the copy reads the very node that the original has.
Array Saved::operator*() const {
  const EngineGuard guard(engine_of(original_));
  const Untaped hidden;
  const Storage& storage = *original_.impl().storage;
  const Node& copy = *copy_.impl().storage->node();
  const bool is_unchanged = !original_.impl().offsets && storage.is_allocated() && copy.kind == Node::Kind::Cast &&
                            copy.operands.front().node == storage.node() &&
                            copy.operands.front().layout == in_order(original_, order_).impl().layout;
  if (is_unchanged) return original_;
  Dims inverse = order_;
  for (std::size_t axis = 0; axis < order_.size(); ++axis) inverse[order_[axis]] = static_cast<std::int64_t>(axis);
  return in_order(copy_, inverse);
}

}  // namespace curium::detail
