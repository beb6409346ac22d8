#pragma once

#include "array/view.hpp"

namespace curium::detail {

/// Writes a new node, of the target's type and shape, over the target's elements. It needs an EngineGuard.
void write(const Array& target, const NodePtr& source);

}  // namespace curium::detail
