#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "curium/array.hpp"

namespace curium {

/// The numbers are those of the C ABI.
enum class Reduction : std::uint8_t { Sum, Prod, Mean, Min, Max, ArgMin, ArgMax, All, Any, KahanSum };

inline constexpr int reduction_count = static_cast<int>(Reduction::KahanSum) + 1;

std::string_view to_string(Reduction reduction);

struct ReduceOptions {
  /// The axes to reduce; negative ones count from the last. None means all of them.
  Dims axes = {};
  /// Leaves the reduced axes in the result, with length 1.
  bool keepdims = false;
  /// As in Numo: sums, Prod and Mean then skip NaN, and Min, Max, ArgMin and ArgMax stop skipping it.
  bool nan = false;
};

/// Sum and Prod widen integers to 64 bits, and Mean turns them into DFloat. ArgMin and ArgMax give
/// the first position of the extreme, counted through the reduced axes. Only a Bit array may be empty,
/// for Sum, All and Any.
/// The order of summation depends on the view alone, so a program repeats bit for bit on one device.
Array reduce(Reduction reduction, const Array& array, const ReduceOptions& options = {});

inline Array sum(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Sum, a, how); }
/// A sum of floats or complex numbers that keeps what each addition rounds away.
inline Array kahan_sum(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::KahanSum, a, how); }
inline Array prod(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Prod, a, how); }
inline Array mean(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Mean, a, how); }
inline Array min(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Min, a, how); }
inline Array max(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Max, a, how); }
inline Array argmin(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::ArgMin, a, how); }
inline Array argmax(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::ArgMax, a, how); }
inline Array all_of(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::All, a, how); }
inline Array any_of(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Any, a, how); }

}  // namespace curium
