// How the threads of a scan share a row, for the host that counts them and for the kernel.
#pragma once

#include "scalar/elements.hpp"

namespace curium::device {

/// What a thread takes from a row at each step.
inline constexpr int scan_step_bytes = 16;

/// A warp.
inline constexpr int widest_team = 32;

/// How many neighbouring threads share a chunk: the power of two that takes it in one step, if a warp can.
constexpr int scan_team(scalar::i64 chunk, scalar::i64 element_bytes) {
  int team = 1;
  while (team < widest_team && scalar::i64{team} * scan_step_bytes < chunk * element_bytes) team *= 2;
  return team;
}

}  // namespace curium::device
