// Declares the functions of function_table.def.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "curium/array.hpp"
#include "curium/reductions.hpp"
#include "curium/scans.hpp"

namespace curium {

struct CovOptions {
  /// What is taken from the number of observations, to divide by: 0 or 1.
  int ddof = 1;
  /// How often each observation was made.
  std::optional<Array> fweights = std::nullopt;
  /// How much each observation counts.
  std::optional<Array> aweights = std::nullopt;
};

#define CURIUM_FUNCTION(number, name, parameters) Array name parameters;  // NOLINT(bugprone-macro-parentheses)
#include "curium/function_table.def"
#undef CURIUM_FUNCTION

}  // namespace curium
