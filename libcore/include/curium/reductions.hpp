#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "curium/array.hpp"

namespace curium {

/// The numbers are those of the C ABI.
enum class Reduction : std::uint8_t {
  Sum,
  Prod,
  Mean,
  Min,
  Max,
  ArgMin,
  ArgMax,
  All,
  Any,
  KahanSum,
  Var,
  Stddev,
  Rms,
  Ptp
};

inline constexpr int reduction_count = static_cast<int>(Reduction::Ptp) + 1;

std::string_view to_string(Reduction reduction);

struct ReduceOptions {
  /// The axes to reduce; negative ones count from the last. None means all of them.
  Dims axes = {};
  /// Leaves the reduced axes in the result, with length 1.
  bool keepdims = false;
  /// As in Numo: Min, Max, ArgMin, ArgMax and Ptp then stop skipping NaN, and the others skip it.
  bool nan = false;
  /// A result with no axes is about to be read as a number, and so is not narrowed: that of HFloat or BFloat is DFloat,
  /// and the Ptp of integers is UInt64.
  bool as_number = false;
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

// These three give the type of a float's or a complex number's parts, or else DFloat. Like `mean`, they neither
// overflow nor cancel where the result fits its type.

/// The sample variance, which divides by n - 1.
inline Array var(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Var, a, how); }
inline Array stddev(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Stddev, a, how); }
/// The root of the mean square.
inline Array rms(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Rms, a, how); }

/// The greatest less the least, in the array's type.
inline Array ptp(const Array& a, const ReduceOptions& how = {}) { return reduce(Reduction::Ptp, a, how); }

}  // namespace curium
