#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/environment.hpp"

namespace curium::detail {

/// How a GPU runs generated kernels. The bits are the same whichever it is.
enum class KernelChoice : std::uint8_t {
  Automatic,  ///< generic kernels stand in while others compile
  Generic,    ///< nothing is compiled that a generic kernel can do
  Compiled,   ///< every kernel waits for the compiler
  Tuned,      ///< likewise, and small kernels get the variants for their lengths that large ones do
};

/// From CURIUM_KERNELS. Only tests change it.
inline KernelChoice& kernel_choice() {
  static KernelChoice choice = [] {
    constexpr std::array names{"auto", "generic", "compiled", "tuned"};
    const std::string name = environment("CURIUM_KERNELS").value_or("auto");
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end())
      fail<ArgumentError>(R"(CURIUM_KERNELS is "{}"; give auto, generic, compiled or tuned)", name);
    return static_cast<KernelChoice>(found - names.begin());
  }();
  return choice;
}

}  // namespace curium::detail
