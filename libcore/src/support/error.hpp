#pragma once

#include <string>

#include "curium/error.hpp"

namespace curium::detail {

/// Throws the ErrorOf a kind that is known only at run time.
[[noreturn]] void throw_error(ErrorKind kind, const std::string& message);

}  // namespace curium::detail
