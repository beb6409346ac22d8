// What an operation notes down so that it can be differentiated.
//
// A storage that depends on the arguments of an open tape has a Variable for its present version. Operations find their
// tapes through their operands, so any thread or fiber may take part. Such a storage gives its node only to Untaped
// code, so an operation with no derivative raises, and never drops one.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "array/view.hpp"

namespace curium::detail {

struct Variable;

/// One differentiation.
struct TapeState {
  std::atomic<bool> is_open = true;
  std::mutex mutex;
  std::vector<std::shared_ptr<Variable>> variables;  ///< in the order of their making; a Variable follows its inputs
};

/// For each input: its cotangent, or none for zeros. It may have any shape that the input broadcasts to, and any type.
using Cotangents = std::vector<std::optional<Array>>;

/// Takes the cotangent of a result, in its shape, to those of the inputs that are `wanted`. It is made of ordinary
/// operations, so an enclosing tape can differentiate it.
using Pullback = std::function<Cotangents(const Array& cotangent, const std::vector<bool>& wanted)>;

/// One version of a storage's elements.
struct Variable {
  struct Input {
    std::shared_ptr<Variable> variable;  ///< null if it depends on no tape
    View view;                           ///< with no storage
  };

  Dims shape;
  DType dtype;
  Device device;
  std::vector<std::shared_ptr<TapeState>> tapes = {};
  std::vector<Input> inputs = {};
  Pullback pullback = nullptr;
  /// A write's pullback may change its cotangent, and gives that back as the one of the version before, its last input.
  bool is_write = false;
  bool is_custom = false;
  std::int64_t tag = 0;  ///< if it is custom and this is not 0, the tape's user stands in for the pullback
  std::atomic<int> holders = 0;

  bool is_on_open_tape() const;
  /// Each tape calls it once. After the last, it keeps no array alive.
  void release();
};

/// Hides the tapes from this thread's operations, for its lifetime.
class Untaped {
 public:
  Untaped() { ++depth; }
  ~Untaped() { --depth; }
  Untaped(const Untaped&) = delete;
  Untaped& operator=(const Untaped&) = delete;

  static bool is_active() { return depth > 0; }

 private:
  static inline thread_local int depth = 0;
};

template <class Compute>
auto untaped(const Compute& compute) {
  const Untaped hidden;
  return compute();
}

/// Null unless it is on an open tape, which is not hidden.
std::shared_ptr<Variable> variable_of(const Storage& storage);

inline bool is_taped(const Array& array) {
  const Storage& storage = *array.impl().storage;
  return storage.has_variable && variable_of(storage) != nullptr;
}
inline bool is_taped(const Operand& operand) { return operand.array() != nullptr && is_taped(*operand.array()); }

inline bool is_any_taped(const auto& operands) {
  return std::ranges::any_of(operands, [](const auto& operand) { return is_taped(operand); });
}

/// Throws GradientError if the array is taped.
void refuse_derivative(std::string_view operation, const Array& array);
[[noreturn]] void fail_derivative(std::string_view operation);

/// Puts a new array on its inputs' tapes, and on `own` if that is set. `make` gets it, and gives its pullback.
Array record_result(const Array& value, std::span<const Operand> inputs,
                    const std::function<Pullback(const Array& result)>& make,
                    const std::shared_ptr<TapeState>& own = nullptr);

/// Likewise, for one input and a pullback that does not need the result.
Array record(const Array& value, const Array& input, std::function<Array(const Array& cotangent)> pullback);

/// For a `value` that equals `formula` but for rounding. The formula gives the derivative, and is seldom computed.
inline Array record_as(const Array& value, const Array& formula) {
  return record(value, formula, [](const Array& cotangent) { return cotangent; });
}

/// Calls `write`, which changes the target's storage with the help of `source`, and notes the new version. `make` then
/// gives the pullback, whose cotangent is the whole storage's, and whose inputs are the source and the version before.
void record_write(const Array& target, const Operand& source, bool replaces_all, const std::function<void()>& write,
                  const std::function<Pullback()>& make);

/// The same view of another array's elements, which are all of a storage of that size.
Array view_on(const Array& whole, View view);
/// All of the array's storage, with one axis.
Array whole_storage(const Array& array);

/// An array's present values, for a pullback. They are copied only if a write comes to them.
class Saved {
 public:
  explicit Saved(const Array& array);

  Array operator*() const;

 private:
  Array original_;
  Dims order_;  ///< of the copy's axes, if the array is dense in another one than row-major
  Array copy_;
};

}  // namespace curium::detail
