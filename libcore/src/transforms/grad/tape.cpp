#include <algorithm>
#include <unordered_map>

#include "curium/creation.hpp"
#include "curium/error.hpp"
#include "curium/gradients.hpp"
#include "device/caller.hpp"
#include "support/message.hpp"
#include "transforms/grad/cotangent.hpp"

namespace curium {

using namespace detail;

namespace {

std::atomic<int> open_tapes = 0;

}  // namespace

/// A tape, and the way back along it. It closes first, so only enclosing tapes note what the pullbacks compute.
class detail::Differentiation {
 public:
  Differentiation() { ++open_tapes; }
  ~Differentiation() {
    close();
    for (const std::shared_ptr<Variable>& variable : left_) variable->release();
  }
  Differentiation(const Differentiation&) = delete;
  Differentiation& operator=(const Differentiation&) = delete;

  void add_argument(const Array& argument) {
    if (!is_float(argument.dtype()))
      fail<TypeError>("grad: cannot differentiate by {}, only by floats", argument.dtype());
    const Operand input = argument;
    Pullback identity = [](const Array& cotangent, const auto& /*wanted*/) { return Cotangents{cotangent}; };
    stand_ins.push_back(record_result(
        untaped([&] { return argument.copy(); }), {&input, 1}, [&](const Array& /*result*/) { return identity; },
        tape_));
    leaves_.push_back(variable_of(*stand_ins.back().impl().storage));
  }

  std::optional<Tape::Question> backward(std::span<const Array> given) {
    const std::lock_guard held(mutex_);
    if (stage_ == Stage::Done || stage_ == Stage::Failed) throw ArgumentError("the tape has gone backward already");
    if (stage_ == Stage::Open) check_value(given);
    before_blocking();
    const PastRetrying releases_what_it_has_used;
    if (std::exchange(stage_, Stage::Failed) == Stage::Open) {
      seed(given);
    } else {
      pass_on(*left_.back(), checked_answer(*left_.back(), given));
      drop_last();
    }

    for (; !left_.empty(); drop_last()) {
      Variable& variable = *left_.back();
      const auto found = cotangents_.find(&variable);
      if (found == cotangents_.end() || is_leaf(variable)) continue;
      Cotangent cotangent = std::move(found->second);
      cotangents_.erase(found);
      if (variable.tag != 0) {
        Tape::Question question{variable.tag, cotangent.total(variable).copy()};
        stage_ = Stage::Asking;
        return question;
      }
      std::vector<bool> wanted;
      wanted.reserve(variable.inputs.size());
      for (const Variable::Input& input : variable.inputs) wanted.push_back(is_wanted(input));
      pass_on(variable,
              variable.pullback(variable.is_write ? cotangent.writable(variable) : cotangent.total(variable), wanted));
    }
    stage_ = Stage::Done;
    return std::nullopt;
  }

  Array gradient(std::size_t argument) {
    const std::lock_guard held(mutex_);
    if (stage_ != Stage::Done) throw ArgumentError("the tape has not gone backward");
    const Array& stand_in = stand_ins.at(argument);
    const auto found = cotangents_.find(leaves_[argument].get());
    if (found == cotangents_.end()) return zeros(stand_in.shape(), stand_in.dtype(), stand_in.device());
    return found->second.total(*leaves_[argument]).copy();
  }

  std::vector<Array> stand_ins;

 private:
  enum class Stage : std::uint8_t { Open, Asking, Done, Failed };

  static void check_value(std::span<const Array> given) {
    if (given.size() > 1) fail<ArgumentError>("grad: there are {} values to differentiate, not one", given.size());
    if (given.empty()) return;
    if (given[0].size() != 1)
      fail<ShapeError>("grad: the value to differentiate has shape {}, not one element; sum it", given[0].shape());
    if (!is_float(given[0].dtype()))
      fail<TypeError>("grad: the value to differentiate is {}, not a float", given[0].dtype());
  }

  static Cotangents checked_answer(const Variable& variable, std::span<const Array> given) {
    if (given.size() != variable.inputs.size())
      fail<ArgumentError>("custom_gradient: there are {} gradients for {} arrays", given.size(),
                          variable.inputs.size());
    return {given.begin(), given.end()};
  }

  void close() {
    const std::lock_guard held(tape_->mutex);
    if (!tape_->is_open.exchange(false)) return;
    --open_tapes;
    left_ = std::move(tape_->variables);
  }

  void seed(std::span<const Array> given) {
    Variable::Input value;
    if (!given.empty()) value = {variable_of(*given[0].impl().storage), given[0].impl()};
    close();
    if (is_wanted(value))
      cotangents_[value.variable.get()].add(*value.variable, value.view, ones({}, given[0].dtype(), given[0].device()));
  }

  bool is_wanted(const Variable::Input& input) const {
    return input.variable && std::ranges::count(input.variable->tapes, tape_) > 0;
  }

  bool is_leaf(const Variable& variable) const { return variable.inputs.size() == 1 && !is_wanted(variable.inputs[0]); }

  void pass_on(const Variable& variable, const Cotangents& parts) {
    for (std::size_t index = parts.size(); index-- > 0;) {
      const Variable::Input& input = variable.inputs[index];
      const std::optional<Array>& part = parts[index];
      if (!part || !is_wanted(input)) continue;
      if (variable.is_custom && part->shape() != input.view.layout.shape) {
        fail<ShapeError>("custom_gradient: a gradient has shape {}, but its array has {}", part->shape(),
                         input.view.layout.shape);
      }
      Cotangent& cotangent = cotangents_[input.variable.get()];
      if (variable.is_write && index + 1 == parts.size()) {
        cotangent.add_own(*input.variable, *part);
      } else {
        cotangent.add(*input.variable, input.view, *part);
      }
    }
  }

  void drop_last() {
    left_.back()->release();
    left_.pop_back();
  }

  std::mutex mutex_;
  std::shared_ptr<TapeState> tape_ = std::make_shared<TapeState>();
  std::vector<std::shared_ptr<Variable>> leaves_;
  std::vector<std::shared_ptr<Variable>> left_;  ///< once it is closed, those that have yet to pass their cotangents on
  std::unordered_map<const Variable*, Cotangent> cotangents_;
  Stage stage_ = Stage::Open;
};

Tape::Tape(std::span<const Array> arguments) : state_(std::make_shared<Differentiation>()) {
  for (const Array& argument : arguments) state_->add_argument(argument);
}

const std::vector<Array>& Tape::stand_ins() const { return state_->stand_ins; }
std::optional<Tape::Question> Tape::backward(std::span<const Array> given) const { return state_->backward(given); }
Array Tape::gradient(std::size_t argument) const { return state_->gradient(argument); }
bool Tape::is_any_open() { return open_tapes > 0; }

}  // namespace curium
