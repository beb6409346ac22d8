#pragma once

#include <cstdint>
#include <string_view>

namespace curium {

/// Where a Generator's bits come from. The numbers are those of the C ABI.
enum class RandomEngine : std::uint8_t {
  Philox,  ///< Philox4x32-10, on any device. The others are cuRAND's, and need a GPU.
  Xorwow,
  Mrg32k3a,
  Mtgp32,
  Mt19937,
  Sobol32,  ///< this and the rest are quasirandom
  ScrambledSobol32,
  Sobol64,
  ScrambledSobol64,
};

inline constexpr int random_engine_count = static_cast<int>(RandomEngine::ScrambledSobol64) + 1;

std::string_view to_string(RandomEngine engine);

}  // namespace curium
