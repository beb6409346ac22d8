#pragma once

#include "support/toolkit.hpp"

namespace curium::detail::cuda {

using detail::open_toolkit_library;

}  // namespace curium::detail::cuda
