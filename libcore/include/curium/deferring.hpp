#pragma once

#include <optional>
#include <span>

#include "curium/array.hpp"
#include "curium/op.hpp"
#include "curium/reductions.hpp"
#include "curium/scalar_kernel.hpp"

namespace curium::detail {

struct Deferred {
  Array array;
  bool is_large;  ///< it, or something that it keeps alive, takes over 16 KiB, or on a GPU 128
};

/// As `apply_op`, for the C interface's shorter way, which is for calls that neither launch nor wait.
/// Gives nothing if this one might, or if the result is empty.
std::optional<Deferred> try_to_defer(Op op, std::span<const Operand> operands);

/// As that, for an array with no axes that holds the number, and has the type and the device of `like`.
std::optional<Deferred> try_to_defer(const Scalar& number, const Array& like);

/// As that, for `reduce`. It also gives nothing if the result has no axes, since the caller will want its number.
std::optional<Deferred> try_to_defer(Reduction reduction, const Array& array, const ReduceOptions& options);

/// As that, for `map` of a kernel with one result.
std::optional<Deferred> try_to_defer(const ScalarKernel& kernel, std::span<const Operand> arguments);

/// What an array keeps alive, for a caller that releases small ones together.
struct Weight {
  bool is_large;     ///< as in Deferred; of a view, by its offsets alone
  bool views_large;  ///< it is a view of a large array
};

/// It does not wait. If another thread is using the device, the array counts as large.
Weight weight_of(const Array& array);

}  // namespace curium::detail
