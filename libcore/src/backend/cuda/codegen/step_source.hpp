#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "ir/kernel.hpp"

namespace curium::detail::cuda {

/// Gives the source for component `i` of an earlier step.
using InputSource = std::function<std::string(std::uint16_t)>;

/// The source for component `i` of a step.
std::string step_expression(const Kernel& kernel, const Step& step, const InputSource& input_source);

/// For a Cast or an Apply, the same before it is rounded to the step's type.
std::string unrounded_expression(const Step& step, const InputSource& input_source);

}  // namespace curium::detail::cuda
