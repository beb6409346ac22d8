#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "curium/array.hpp"

namespace curium {

namespace detail {
class Differentiation;
}

struct ValueAndGrad {
  Array value;
  std::vector<Array> gradients;  ///< in the shape and type of each argument
};

using ScalarFunction = std::function<Array(std::span<const Array> arguments)>;

/// Calls the function, which gives one real element, on copies of some arrays of floats, and differentiates that by
/// them. It may call this in its turn. What has no derivative throws GradientError, and so does a read on the host;
/// `number_in` gives a number that keeps its derivative.
ValueAndGrad value_and_grad(const ScalarFunction& function, std::span<const Array> arguments);

/// Takes the cotangent of a value to one for each input, in its shape.
using CustomPullback = std::function<std::vector<Array>(const Array& cotangent)>;

/// A copy of `value`, whose derivative by the inputs is what `pullback` says. Compute the value from their
/// `stop_gradient`. It can be differentiated once.
Array custom_gradient(const Array& value, std::span<const Array> inputs, CustomPullback pullback);

// The rest is what those are made of, for another language's.

/// As that, but a Tape asks its user for the pullback, by a positive tag.
Array custom_gradient(const Array& value, std::span<const Array> inputs, std::int64_t tag);

/// Notes what is computed from its stand-ins, on any thread, until it goes backward. Copies share it.
class Tape {
 public:
  explicit Tape(std::span<const Array> arguments);

  /// What the function gets in place of the arguments.
  const std::vector<Array>& stand_ins() const;

  /// What a custom pullback is given.
  struct Question {
    std::int64_t tag;
    Array cotangent;
  };

  /// Goes backward until it is done, or has a question. `given` is the function's value the first time, or nothing if
  /// that is a constant; later it is the answer. After an error the tape is of no more use.
  std::optional<Question> backward(std::span<const Array> given) const;
  /// Once it is done.
  Array gradient(std::size_t argument) const;

  /// Whether any has been begun and has not gone backward.
  static bool is_any_open();

 private:
  std::shared_ptr<detail::Differentiation> state_;
};

}  // namespace curium
