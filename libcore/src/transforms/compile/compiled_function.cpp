#include <algorithm>
#include <mutex>
#include <variant>

#include "curium/compile.hpp"
#include "curium/gradients.hpp"

namespace curium {

namespace {

bool is_parameter(const Operand& argument) {
  return argument.scalar() != nullptr && !argument.scalar()->is_integer() && !argument.scalar()->is_complex();
}

/// What the function is given, apart from what a recording asks of arrays and the values of its parameters.
using CallKey = std::vector<std::variant<std::monostate, bool, std::pair<Scalar::Value, std::optional<std::int64_t>>>>;

CallKey key_of(std::span<const Operand> arguments) {
  CallKey key;
  for (const Operand& argument : arguments) {
    auto& part = key.emplace_back();
    if (argument.array() != nullptr) {
      part = argument.is_list();
    } else if (!is_parameter(argument)) {
      part = std::pair(argument.scalar()->value(), argument.scalar()->remainder());
    }
  }
  return key;
}

}  // namespace

class detail::CompiledState {
 public:
  explicit CompiledState(CompiledFunction::Function function) : function_(std::move(function)) {}

  std::vector<Array> call(std::span<const Operand> arguments) {
    if (Trace::is_active() || Tape::is_any_open()) return function_(arguments);
    std::vector<Array> arrays;
    std::vector<Scalar> parameters;
    for (const Operand& argument : arguments) {
      if (argument.array() != nullptr) arrays.push_back(*argument.array());
      if (is_parameter(argument)) parameters.push_back(*argument.scalar());
    }

    CallKey key = key_of(arguments);
    std::shared_ptr<const Entry> entry = find(key, arrays);
    if (!entry) {
      entry = std::make_shared<Entry>(Entry{std::move(key), record(arguments, arrays)});
    } else if (entry->recording.is_due()) {
      entry->recording.confirm(record(arguments, arrays));
    }
    put_first(entry);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it was found or made for these arrays
    return entry->recording.replay(arrays, parameters).value();
  }

 private:
  struct Entry {
    CallKey key;
    Recording recording;
  };
  using Entries = std::vector<std::shared_ptr<const Entry>>;

  std::shared_ptr<const Entry> find(const CallKey& key, std::span<const Array> arrays) {
    std::unique_lock held(mutex_);
    const Entries entries = entries_;
    held.unlock();
    const auto found = std::ranges::find_if(
        entries, [&](const auto& entry) { return entry->key == key && entry->recording.accepts(arrays); });
    return found != entries.end() ? *found : nullptr;
  }

  void put_first(const std::shared_ptr<const Entry>& entry) {
    const std::lock_guard held(mutex_);
    std::erase(entries_, entry);
    entries_.insert(entries_.begin(), entry);
    if (entries_.size() > CompiledFunction::capacity) entries_.pop_back();
  }

  Recording record(std::span<const Operand> arguments, std::span<const Array> arrays) const {
    const Trace trace(arrays);
    const TraceGuard tracing(trace);
    std::vector<Operand> given;
    auto stand_in = trace.stand_ins().begin();
    for (const Operand& argument : arguments) {
      if (argument.array() != nullptr) {
        given.push_back(argument.is_list() ? Operand::list(*stand_in++) : Operand(*stand_in++));
      } else {
        given.push_back(
            is_parameter(argument)
                ? trace.parameter(DType::DFloat, arrays.empty() ? default_device() : arrays.front().device())
                : argument);
      }
    }
    return trace.finish(function_(given));
  }

  CompiledFunction::Function function_;
  std::mutex mutex_;
  Entries entries_;  ///< the latest first
};

CompiledFunction::CompiledFunction(Function function)
    : state_(std::make_shared<detail::CompiledState>(std::move(function))) {}

std::vector<Array> CompiledFunction::operator()(std::span<const Operand> arguments) const {
  return state_->call(arguments);
}

}  // namespace curium
