// Finds the steps that are constant along a row, or that count along it. A row's first value gives all of theirs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ir/kernel.hpp"

namespace curium::detail {

/// How much a step's value grows from each point to the next along the last axis, if it is always the same.
/// It is 0 unless the values are Int64, and it wraps as they do.
using AffineStep = std::optional<std::int64_t>;

AffineStep affine_step_of(const Kernel& kernel, const Step& step, const std::array<AffineStep, max_arity>& inputs);

}  // namespace curium::detail
