// What every call that ends in LAPACK needs: the lock, and checks that name the call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "array/view.hpp"
#include "curium/error.hpp"
#include "device/lapack.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"

namespace curium::detail {

/// What a function takes.
enum class Form : std::uint8_t { Matrix, Square, Stack, SquareStack };

/// Throws ShapeError unless the array has that form, and RangeError if its matrices are too large for LAPACK.
void check_form(std::string_view operation, const Array& a, Form form);

inline constexpr std::string_view the_matrix = "the matrix";

/// How a message names one of the matrices of `a`: by its place in a stack, or else as `name`.
std::string matrix_name(const Array& a, std::int64_t index, std::string_view name = the_matrix);

/// Held by a public call on `a`. It asks for any Retry at the start, so that no long computation is repeated.
class Task {
 public:
  Task(std::string_view operation, const Array& a, Form form);

  std::string_view operation() const { return operation_; }
  Lapack& lapack() const { return engine_.backend().lapack(); }

  template <class Failure = LinalgError, class... Arguments>
  [[noreturn]] void fail(fmt::string_view pattern, const Arguments&... arguments) const {
    detail::fail<Failure>("{}: {}", operation_, message(pattern, arguments...));
  }

  /// Precedes work that `a` alone does not account for, counted in multiplications.
  static void expect_work(double work);

  /// Precedes the making of a square factor of that many rows. Throws RangeError if it would be too large.
  void expect_square(std::int64_t rows) const;

  /// `b`, a vector or a matrix with as many rows as `a`, as a matrix.
  Array right_side(const Array& a, const Array& b) const;

  /// For a trace, which cannot wait: has each replay fail where the mask has a 1.
  void fail_in_replay(const Array& mask, std::string_view text, ErrorKind kind = ErrorKind::Linalg) const;

  // Each of these waits for the device, and throws LinalgError; or during a trace, leaves that to the replays.
  /// Gives the matrix, which even in a replay that fails has only what LAPACK can take.
  Array require_finite(const Array& a, std::string_view name = the_matrix) const;
  void require_nonsingular(const Array& triangular) const;
  void require_convergence(const Array& info) const;

 private:
  std::string_view operation_;
  Engine& engine_;
  EngineGuard guard_;
  std::optional<PastRetrying> past_retrying_;
};

/// A new array with the columns of `x`, without their axis if the right side held vectors.
Array solution(const Array& x, bool as_vectors);

}  // namespace curium::detail
