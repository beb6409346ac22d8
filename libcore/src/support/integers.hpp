#pragma once

#include <cstdint>
#include <span>

namespace curium::detail {

constexpr std::int64_t divide_up(std::int64_t amount, std::int64_t unit) { return (amount + unit - 1) / unit; }
constexpr std::int64_t round_up(std::int64_t amount, std::int64_t unit) { return divide_up(amount, unit) * unit; }

constexpr std::int64_t product(std::span<const std::int64_t> factors) {
  std::int64_t result = 1;
  for (const std::int64_t factor : factors) result *= factor;
  return result;
}

}  // namespace curium::detail
