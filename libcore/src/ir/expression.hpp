#pragma once

#include <string>

#include "ir/kernel.hpp"

namespace curium::detail {

/// What a kernel computes, much as Ruby would write it: `sum(exp(-a * a) * 2 + 1)`. Letters stand for its arrays,
/// `i` for a position, and `t1`, `t2`... for values that it uses more than once, which follow a `where`.
std::string expression_of(const Kernel& kernel);

}  // namespace curium::detail
