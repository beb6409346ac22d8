// What the operations do in their place when an operand is taped. Each is defined in its operation's folder.
#pragma once

#include <optional>
#include <span>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/dot.hpp"
#include "curium/linalg.hpp"
#include "curium/op.hpp"
#include "curium/scans.hpp"

namespace curium::detail {

Array taped_apply(Op op, std::span<const Operand> operands, std::optional<DType> dtype);
/// An element that the result does not use has no cotangent, even where its derivative is infinite or NaN. So `where`
/// can guard a root or a logarithm.
Array times_partial(const Array& cotangent, const Operand& partial);
/// The same values, but no cotangent passes through a 0. So the root of a norm has a slope of 0 there.
Array with_level_zeros(const Array& total);
Array root_of_squares(const Array& total);

Array taped_reduce(Reduction reduction, const Array& array, const ReduceOptions& options);

/// `value` is the array's Var or Stddev.
Array record_spread(const Array& value, Reduction statistic, const Array& array, const ReduceOptions& options,
                    std::int64_t ddof);

void taped_assign(const Array& target, const Operand& source);
void taped_scatter_add(const Array& selected, const Operand& values);
/// `write` is scatter_min or scatter_max.
void taped_scatter_extreme(const Array& selected, const Operand& values, const std::function<void()>& write);

Array taped_concatenate(std::span<const Array> arrays, std::int64_t axis);
Array taped_pad(const Array& array, const Dims& before, const Dims& after, PadMode mode, Scalar value);

Array taped_scan(Reduction reduction, const Array& array, const ScanOptions& options);
/// `value` is the array's cummax or cummin.
Array record_running_extreme(const Array& value, const Array& array, const Dims& axes);
Array taped_sort_rows(const Array& rows, std::int64_t length);
/// DFloat: for each element, the product of the others along the axes.
Array products_of_others(const Array& array, const Dims& axes);

/// `value` is the product of two stacks of matrices, in any shape.
Array record_product(const Array& value, const Array& left, const Array& right, const Dims& batch, Precision precision);
Array taped_solve(const Array& a, const Array& b);
Array taped_inv(const Array& a);
Array taped_det(const Array& a);
linalg::LogDeterminant taped_slogdet(const Array& a);
Array taped_cholesky(const Array& a, linalg::Triangle triangle);
Array taped_singular_values(std::string_view operation, const Array& a, linalg::SvdDriver driver);

}  // namespace curium::detail
