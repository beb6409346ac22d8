// The limits that drivers report for some cards.
#pragma once

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::testing {

struct Card {
  int architecture;
  detail::cuda::CardLimits limits;
};

inline constexpr Card t4{75, {40, 1024, 65536}};
inline constexpr Card a10{86, {72, 1536, 65536}};
inline constexpr Card h100{90, {132, 2048, 65536}};
inline constexpr Card b200{100, {148, 2048, 65536}};
inline constexpr Card rtx_5090{120, {170, 1536, 65536}};

}  // namespace curium::testing
