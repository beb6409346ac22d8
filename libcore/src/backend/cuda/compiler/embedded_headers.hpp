#pragma once

#include <span>

namespace curium::detail::cuda {

struct EmbeddedHeader {
  const char* name;
  const char* text;
};

/// The headers that generated kernels include. The build writes the definition.
std::span<const EmbeddedHeader> embedded_headers();

}  // namespace curium::detail::cuda
