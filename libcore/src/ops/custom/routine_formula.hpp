#pragma once

#include <span>
#include <vector>

#include "curium/array.hpp"
#include "ir/scalar_routine.hpp"

namespace curium::detail {

/// The routine's results as array operations, which a tape can differentiate: every branch is taken, and `where`
/// selects. They check nothing. Throws GradientError for a routine with a loop. It needs an EngineGuard.
std::vector<Array> formulas_of(const ScalarRoutine& routine, std::span<const Operand> inputs,
                               std::span<const Operand> memories, const Dims& shape);

}  // namespace curium::detail
