#pragma once

#include <string_view>

#include "curium/linalg.hpp"

namespace curium::detail {

/// `svdvals`, with errors that name another operation.
Array singular_values(std::string_view operation, const Array& a,
                      linalg::SvdDriver driver = linalg::SvdDriver::DivideAndConquer);

}  // namespace curium::detail
