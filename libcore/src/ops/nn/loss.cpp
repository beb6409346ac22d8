#include <limits>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/nn/operands.hpp"
#include "ops/nn/softmax.hpp"
#include "ops/reduce/measuring.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

constexpr std::string_view cross_entropy_name = "cross_entropy";

/// The losses of one call. They keep the axis of the classes, with a length of 1.
class CrossEntropy {
 public:
  CrossEntropy(const Array& logits, const nn::LossOptions& options)
      : logits_(logits),
        options_(options),
        axis_(logits.rank() > 1 ? 1 : 0),
        classes_(logits.shape()[axis_]),
        kept_(logits.shape()) {
    kept_[axis_] = 1;
    check_parameter(cross_entropy_name, "weight", options.weight, {classes_}, logits);
    if (classes_ == 0) fail<ShapeError>("cross_entropy: logits of shape {} have no classes", logits.shape());
  }

  Array of_probabilities(const Array& targets) const {
    if (targets.shape() != logits_.shape()) {
      fail<ShapeError>(
          "cross_entropy: targets of floats are probabilities, in the logits' shape {}, but these have shape {}; "
          "cast classes to an integer type",
          logits_.shape(), targets.shape());
    }
    if (logits_.size() == 0) return of_nothing();
    const double smoothing = options_.label_smoothing;
    const Array shares = targets.cast(wide());
    return reduced(expected_loss(smoothing == 0 ? shares : shares * (1 - smoothing) + smoothing / classes_),
                   product(kept_));
  }

  Array of_classes(const Array& targets) const {
    if (targets.shape() != losses_shape() && (logits_.rank() > 1 || targets.size() != 1)) {
      fail<ShapeError>(
          "cross_entropy: logits of shape {} need classes of shape {}, not {}; the second axis has the classes",
          logits_.shape(), losses_shape(), targets.shape());
    }
    if (logits_.size() == 0) return of_nothing();
    const Array given = in_shape(targets, kept_);
    const std::int64_t ignored = options_.ignored_class;
    const bool may_ignore = is_integer(given.dtype()) &&
                            ((ignored >= 0 && ignored < classes_) || !bounds_within(targets, {0, classes_ - 1}));
    const Array counts = may_ignore ? given != ignored : ones(kept_, DType::Bit, logits_.device());
    const Array classes =
        checked_classes(cross_entropy_name, "class", may_ignore ? where(counts, given, 0) : given, classes_);

    Array losses = surprisals(classes);
    Array sizes = counts.cast(DType::Int64);
    if (options_.weight) {
      const Array weights = options_.weight->cast(wide())[{minimum(maximum(classes, 0), classes_ - 1)}];
      losses = losses * weights;
      sizes = where(counts, weights, 0);
    }
    if (const double smoothing = options_.label_smoothing; smoothing > 0)
      losses = losses * (1 - smoothing) + expected_loss(full({}, smoothing / classes_, wide(), logits_.device()));
    return reduced(where(counts, losses, 0), sum(sizes).cast(wide()));
  }

 private:
  DType wide() const { return wide_type(logits_.dtype()); }

  Dims losses_shape() const {
    Dims shape;
    for (std::size_t axis = 0; axis < kept_.size(); ++axis) {
      if (axis != axis_) shape.push_back(kept_[axis]);
    }
    return shape;
  }

  Dims along_classes() const {
    Dims shape = Dims::filled(kept_.size(), 1);
    shape[axis_] = classes_;
    return shape;
  }

  /// Nothing if the logits are an expression, which a gather would store.
  std::optional<Array> logits_at(const Array& classes) const {
    NodeView view = node_view(logits_);
    while (const std::optional<NodeView> source = beneath_copy(view)) view = *source;
    if (view.node->is_expression()) return std::nullopt;
    Engine& engine = view.node->engine;
    view.layout.shape = kept_;
    const NodeView along =
        applied(Op::Multiply, node_view(classes), index_constant(engine, view.layout.strides[axis_], kept_));
    return array_of(gather_node(applied(Op::Add, positions(engine, view.layout), along), view.node));
  }

  /// Minus the log-probability of each class. Neither pass stores anything of the logits' size but their cotangent.
  Array surprisals(const Array& classes) const {
    const auto axis = static_cast<std::int64_t>(axis_);
    const DType index_type = classes_ <= INT32_MAX ? DType::Int32 : DType::Int64;
    const auto is_target = [shape = along_classes(), index_type, chosen = classes.cast(index_type).copy()] {
      return seq(shape, 0, 1, index_type, chosen.device()) == chosen;
    };
    const SoftmaxTerms terms = untaped([&] { return SoftmaxTerms(logits_, axis); });
    const Array log_total = log(terms.total);
    Array value = untaped([&] {
      const Array picked =
          widened(logits_at(classes).value_or(sum(where(is_target(), logits_, 0), {.axes = {axis}, .keepdims = true})));
      return (terms.top - picked) + log_total;
    });
    if (!is_taped(logits_)) return value;
    return record(
        value, logits_, [axis, is_target, top = terms.top, log_total, logits = Saved(logits_)](const Array& cotangent) {
          const Array x = *logits;
          const Array shares = is_taped(x) ? nn::softmax(widened(x), axis) : exp((widened(x) - top) - log_total);
          return times_partial(cotangent, where(is_target(), shares - 1, shares)).cast(x.dtype());
        });
  }

  /// A class with no share may have a logit of minus infinity.
  Array expected_loss(const Array& shares) const {
    const auto axis = static_cast<std::int64_t>(axis_);
    const Array logs = nn::log_softmax(widened(logits_), axis);
    const Array weighted = options_.weight ? shares * in_shape(options_.weight->cast(wide()), along_classes()) : shares;
    return -sum(weighted * where((weighted == 0) & is_neg_inf(logs), 0, logs), {.axes = {axis}, .keepdims = true});
  }

  Array reduced(const Array& losses, const Operand& size) const {
    if (options_.reduction == nn::LossReduction::None)
      return reshaped_copy(losses.cast(logits_.dtype()), losses_shape());
    return options_.reduction == nn::LossReduction::Sum ? sum(losses) : divide(sum(losses), size);
  }

  Array of_nothing() const {
    if (options_.reduction == nn::LossReduction::None) return zeros(losses_shape(), logits_.dtype(), logits_.device());
    return full({}, options_.reduction == nn::LossReduction::Sum ? 0 : std::numeric_limits<double>::quiet_NaN(), wide(),
                logits_.device());
  }

  const Array& logits_;
  const nn::LossOptions& options_;
  std::size_t axis_;
  std::int64_t classes_;
  Dims kept_;
};

}  // namespace

Array nn::cross_entropy(const Array& logits, const Array& targets, const LossOptions& options) {
  check_floats(cross_entropy_name, "array of logits", logits);
  check_same_device(cross_entropy_name, logits, targets);
  check_setting(cross_entropy_name, "the label smoothing", options.label_smoothing, 0, 1);
  if (logits.rank() == 0) throw ShapeError("cross_entropy: the logits have no axes");
  const EngineGuard guard(engine_of(logits));
  const CrossEntropy loss(logits, options);
  return is_float(targets.dtype()) ? loss.of_probabilities(targets) : loss.of_classes(targets);
}

}  // namespace curium
