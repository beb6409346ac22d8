#include <limits>
#include <map>
#include <unordered_set>
#include <utility>

#include "array/call.hpp"
#include "array/trace_state.hpp"
#include "array/writing.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "curium/shaping.hpp"
#include "device/caller.hpp"
#include "device/networks.hpp"
#include "graph/engine_guard.hpp"
#include "ops/nn/operands.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

using Arrays = std::span<const Array>;

constexpr double any_size = std::numeric_limits<double>::infinity();

/// The gradient where it lies. That of a weight which was cast to a half type is read in that type, and never widened
/// in memory. A wider gradient of a half type keeps single precision.
NodeView stored_gradient(const Array& gradient, DType dtype) {
  NodeView view = dense(gradient.cast(gradient.dtype() == dtype ? dtype : wide_type(dtype)));
  while (view.node->kind == Node::Kind::Cast) {
    const Edge& source = view.node->operands.front();
    const DType own = source.node->dtype;
    const bool is_exact =
        own == view.node->dtype || (view.node->dtype == DType::SFloat && dtype == DType::SFloat && is_half(own));
    if (!is_exact || !source.layout.is_contiguous()) break;
    view = {source.node, {{view.layout.size()}, {1}, source.layout.offset + view.layout.offset}};
  }
  evaluate(*view.node);
  return view;
}

/// One step of an optimiser.
class OptimizerStep {
 public:
  OptimizerStep(std::string_view operation, UpdateRule rule, Arrays parameters, Arrays gradients,
                std::array<Arrays, 2> states, const Array& rate)
      : operation_(operation), rule_(rule), gradients_(gradients), engine_(engine_of(rate)), guard_(engine_) {
    check_floats(operation, "rate", rate);
    if (rate.size() != 1) fail<ShapeError>("{}: the rate has shape {}, not one element", operation, rate.shape());
    if (gradients.size() != parameters.size())
      fail<ArgumentError>("{}: there are {} gradients for {} parameters", operation, gradients.size(),
                          parameters.size());
    for (int state = 0; state < 2; ++state) {
      const std::size_t needed = state < state_count(rule) ? parameters.size() : 0;
      if (states.at(state).size() != needed)
        fail<ArgumentError>("{}: the state has {} arrays, not {}", operation, states.at(state).size(), needed);
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const Array& parameter = parameters[index];
      check_floats(operation, "parameter", parameter);
      check_same_device(operation, parameter, rate);
      check_parameter(operation, message("gradient of parameter {}", index), gradients[index], parameter.shape(),
                      parameter);
      refuse_derivative(operation, gradients[index]);
      targets_.push_back(parameter);
      for (int state = 0; state < state_count(rule); ++state)
        targets_.push_back(checked_state(states.at(state)[index], parameter));
    }
    check_targets();
    numbers_.push_back(rate.cast(DType::DFloat).copy());
  }

  /// For Adam: see UpdatePass.
  void correct_bias(const Array& first_scale, const Array& second_scale) {
    numbers_.insert(numbers_.end(), {first_scale, second_scale});
  }

  /// It adds 1 to `steps`. Every buffer is allocated before the first write.
  void run(const UpdateSettings& settings, const std::optional<Array>& steps = std::nullopt) {
    if (const TraceState* const trace = TraceState::active(); trace != nullptr && trace->status)
      has_failed_ = trace->status->has_failed;
    std::vector<Array> small = numbers_;
    if (steps) small.push_back(*steps + 1);
    evaluate_all(small);
    // Pending gradients read the parameters, which the barrier would otherwise copy for them.
    double size = 0;
    for (std::size_t index = 0; index < gradients_.size(); ++index) {
      stored_gradient(gradients_[index], targets_[index * width()].dtype());
      size += static_cast<double>(gradients_[index].size());
    }
    if (!engine_.capabilities.is_asynchronous) expect_long_passes(size * width());

    std::vector<Array> written;
    std::ranges::transform(targets_, std::back_inserter(written),
                           [](const Array& target) { return target.is_contiguous() ? target : target.copy(); });
    if (steps) open_for_writing(*steps);
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      open_for_writing(written[index]);
      if (!written[index].is(targets_[index])) open_for_writing(targets_[index]);
    }
    const auto groups = tensors_by_type(written);
    if (steps && !groups.empty() && !steps->impl().offsets) uncounted_ = {node_view(*steps), dense(small.back())};
    const bool launch_counts = !uncounted_.empty();

    const PastRetrying writes_in_turn;
    for (const auto& [types, tensors] : groups) {
      for (std::size_t first = 0; first < tensors.size(); first += UpdatePass::max_tensors)
        launch(
            types,
            std::span(tensors).subspan(first, std::min<std::size_t>(UpdatePass::max_tensors, tensors.size() - first)),
            settings);
    }
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      if (!written[index].is(targets_[index])) targets_[index].assign(written[index]);
    }
    if (steps && !launch_counts) steps->assign(small.back());
  }

 private:
  /// The gradient, the parameter and then its state.
  using Tensor = std::vector<NodeView>;
  using Types = std::pair<DType, DType>;

  std::size_t width() const { return 1 + state_count(rule_); }

  Array checked_state(const Array& state, const Array& parameter) const {
    check_parameter(operation_, "state", state, parameter.shape(), parameter);
    if (state.dtype() != wide_type(parameter.dtype()))
      fail<TypeError>("{}: the state of a parameter of {} must be {}, not {}", operation_, parameter.dtype(),
                      wide_type(parameter.dtype()), state.dtype());
    return state;
  }

  /// One of two updates of an element would be lost.
  void check_targets() const {
    std::vector<std::tuple<const Storage*, std::int64_t, std::int64_t, const View*>> spans;
    for (const Array& target : targets_) {
      check_writable(target);
      refuse_derivative(operation_, target);
      const View& view = target.impl();
      if (target.size() == 0) continue;
      if (target.may_repeat()) refuse_sharing();
      const Span span = view.offsets ? Span{0, view.storage->size()} : view.layout.span();
      spans.emplace_back(view.storage.get(), span.begin, span.end, &view);
    }
    std::ranges::sort(spans);
    for (std::size_t index = 0; index < spans.size(); ++index) {
      const auto [storage, begin, end, view] = spans[index];
      for (const auto& [later_storage, later_begin, later_end, later] : std::span(spans).subspan(index + 1)) {
        if (later_storage != storage || later_begin >= end) break;
        if (view->offsets || later->offsets || !are_apart(view->layout, later->layout)) refuse_sharing();
      }
    }
  }

  [[noreturn]] void refuse_sharing() const {
    fail<ArgumentError>(
        "{}: two parameters, or their states, may share memory; give a tied weight once, and a copy of "
        "a view through an index array",
        operation_);
  }

  std::map<Types, std::vector<Tensor>> tensors_by_type(const std::vector<Array>& written) const {
    std::unordered_set<const Node*> changing;
    for (const Array& array : written) changing.insert(node_view(array).node.get());
    std::map<Types, std::vector<Tensor>> groups;
    for (std::size_t index = 0; index < gradients_.size(); ++index) {
      if (gradients_[index].size() == 0) continue;
      const Arrays own = Arrays(written).subspan(index * width(), width());
      NodeView gradient = stored_gradient(gradients_[index], own.front().dtype());
      if (changing.contains(gradient.node.get())) gradient = whole(stored_copy(gradient));
      Tensor& tensor = groups[{own.front().dtype(), gradient.node->dtype}].emplace_back(1, gradient);
      std::ranges::transform(own, std::back_inserter(tensor), node_view);
    }
    return groups;
  }

  void launch(Types types, std::span<const Tensor> tensors, const UpdateSettings& settings) {
    UpdatePass pass{};
    pass.settings = settings;
    BufferUses buffers;
    Digest identity;
    identity.add(rule_, types.first, types.second,
                 std::bit_cast<std::array<std::uint64_t, sizeof settings / sizeof(double)>>(settings));
    for (const Tensor& tensor : tensors) {
      for (std::size_t part = 0; part < 4; ++part)
        buffers.push_back(part < tensor.size() ? BufferUse{first_element(tensor[part]), part > 0} : BufferUse{});
      const std::int64_t size = tensor.front().layout.size();
      pass.tensors[pass.count] = {nullptr, nullptr, nullptr, nullptr, size, pass.count == 0 ? 0 : pass.chunks()};
      ++pass.count;
      identity.add(size);
    }
    for (std::size_t index = 0; index < 3; ++index)
      buffers.push_back(index < numbers_.size() ? reads(first_element(node_view(numbers_[index]))) : BufferUse{});
    buffers.push_back(has_failed_ ? reads(first_element(node_view(*has_failed_))) : BufferUse{});
    const std::vector<NodeView> counts = std::exchange(uncounted_, {});
    for (std::size_t index = 0; index < 2; ++index)
      buffers.push_back(counts.empty() ? BufferUse{} : BufferUse{first_element(counts[index]), index == 0});
    pass.step_bytes = counts.empty() ? 0 : static_cast<int>(size_of(counts.front().node->dtype));
    identity.add(pass.step_bytes);

    const auto issue = [rule = rule_, types, pass](CallContext& context) mutable {
      std::size_t next = 0;
      for (UpdatePass::Tensor& tensor : std::span(pass.tensors, pass.count)) {
        tensor.gradient = context.at(next++);
        for (void** part : {&tensor.parameter, &tensor.first, &tensor.second}) *part = context.at(next++);
      }
      for (const double** number : {&pass.rate, &pass.first_scale, &pass.second_scale})
        *number = context.at<double>(next++);
      pass.has_failed = context.at<scalar::Bit>(next++);
      pass.steps = context.at<scalar::u8>(next++);
      pass.next_steps = context.at<scalar::u8>(next);
      context.backend.networks().update(rule, types.first, types.second, pass);
    };
    submit(engine_, {std::move(buffers),
                     LibraryCall{[name = operation_] { return Work{std::string(name)}; }, issue, identity.value()}});
  }

  std::string_view operation_;
  UpdateRule rule_;
  Arrays gradients_;
  Engine& engine_;
  EngineGuard guard_;
  std::vector<Array> targets_;  ///< each parameter, followed by its state
  std::vector<Array> numbers_;  ///< the rate, and Adam's scales
  std::optional<Array> has_failed_;
  std::vector<NodeView> uncounted_;  ///< the count of steps and its next value, until the first launch takes them
};

}  // namespace

void nn::sgd_step(Arrays parameters, Arrays gradients, Arrays velocities, const Array& rate,
                  const SgdOptions& options) {
  check_setting("SGD", "the momentum", options.momentum, 0, 1);
  check_setting("SGD", "the weight decay", options.weight_decay, 0, any_size);
  if (options.nesterov && options.momentum == 0) throw ArgumentError("SGD: Nesterov's method needs a momentum");
  const UpdateRule rule = options.momentum == 0 ? UpdateRule::Descent
                          : options.nesterov    ? UpdateRule::Nesterov
                                                : UpdateRule::Momentum;
  OptimizerStep("SGD", rule, parameters, gradients, {velocities}, rate)
      .run({.first_decay = options.momentum, .coupled_decay = options.weight_decay});
}

void nn::adam_step(Arrays parameters, Arrays gradients, Arrays means, Arrays squares, const Array& steps,
                   const Array& rate, const AdamOptions& options) {
  const std::string_view operation = options.decouples_decay ? "AdamW" : "Adam";
  for (const double beta : {options.beta1, options.beta2}) {
    if (!(beta >= 0 && beta < 1))
      fail<ArgumentError>("{}: a beta is {}, but must be at least 0 and under 1", operation, beta);
  }
  check_setting(operation, "eps", options.eps, 0, any_size);
  check_setting(operation, "the weight decay", options.weight_decay, 0, any_size);
  check_same_device(operation, steps, rate);
  check_writable(steps);
  if (steps.size() != 1 || !is_integer(steps.dtype()))
    fail<ArgumentError>("{}: the count of steps is {} of shape {}, not one integer", operation, steps.dtype(),
                        steps.shape());

  OptimizerStep step(operation, UpdateRule::Adam, parameters, gradients, {means, squares}, rate);
  const auto unbiased = [count = steps.cast(DType::DFloat) + 1](double beta) {
    return reciprocal(1 - power(beta, count));
  };
  step.correct_bias(unbiased(options.beta1), sqrt(unbiased(options.beta2)));
  const double decay = options.weight_decay;
  step.run({options.beta1, options.beta2, options.eps, options.decouples_decay ? 0 : decay,
            options.decouples_decay ? decay : 0},
           steps);
}

}  // namespace curium
