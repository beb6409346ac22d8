// The unit in which sm_90 copies and multiplies matrices of half types, for the host and for the kernels.
#pragma once

#include "scalar/elements.hpp"

// NOLINTBEGIN(*-avoid-c-arrays): NVRTC has no std::array
namespace curium::device {

inline constexpr int panel_side = 64;

/// A square in shared memory, whose rows are swizzled: run `r` of 8 elements in row `i` is at place `r ^ i % 8`.
struct alignas(1024) Panel {
  scalar::u16 elements[panel_side][panel_side];
};

/// The driver's CUtensorMap, for panels of an array of [batch, heads, length, width].
struct alignas(128) PanelMap {
  scalar::u64 opaque[16];
};

}  // namespace curium::device
// NOLINTEND(*-avoid-c-arrays)
