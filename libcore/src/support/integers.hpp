#pragma once

#include <bit>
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

/// The greatest that is not above the value, or else 1.
constexpr std::int64_t power_of_two_below(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(value < 1 ? 1 : value)));
}

/// The least that is not below the value, which must not be negative.
constexpr std::int64_t power_of_two_above(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
}

/// Rounds up to one of eight sizes in each doubling, so that similar requests to a pool share buffers.
constexpr std::int64_t size_class(std::int64_t bytes) { return round_up(bytes, power_of_two_below(bytes / 8)); }

}  // namespace curium::detail
