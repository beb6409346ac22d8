#pragma once

#include <cfloat>
#include <initializer_list>
#include <string_view>

#include "curium/array.hpp"
#include "curium/error.hpp"
#include "graph/engine_guard.hpp"

namespace curium::detail {

/// What a parameter may be: from `least` to `most`.
struct Interval {
  double least;
  double most;
  std::string_view description;
};

inline constexpr Interval any_finite{-DBL_MAX, DBL_MAX, "finite"};
inline constexpr Interval not_negative{0, DBL_MAX, "finite and 0 or more"};
inline constexpr Interval above_zero{DBL_TRUE_MIN, DBL_MAX, "finite and above 0"};

/// The parameters of one draw, each a real number or an array. Checking an array waits for the device, or in a trace,
/// is left to the replays.
class DrawParameters {
 public:
  /// With no `shape`, the draw has the one that the parameters broadcast to.
  DrawParameters(std::string_view operation, const Dims& shape, Device device,
                 std::initializer_list<Operand> parameters);

  const Dims& shape() const { return shape_; }

  /// The parameter as DFloat. Throws ArgumentError unless it lies in the interval.
  Array checked(const Operand& parameter, std::string_view name, const Interval& allowed) const;

  /// Throws that kind of error if the mask has a 1.
  void refuse(const Array& mask, ErrorKind kind, std::string_view reason) const;

 private:
  std::string_view operation_;
  Dims shape_;
  Device device_;
  EngineGuard guard_;
};

}  // namespace curium::detail
