#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "ops/distributed/sharding.hpp"
#include "ops/linalg/matrices.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

Dims whole_shape(const Outcome& factor) {
  return std::visit([](const auto& each) { return Dims(each.shape()); }, factor);
}

/// This rank's rows of a vector or a matrix that has as many as `a`.
Array rows_beside(const Sharded& a, const Outcome& factor) {
  const Dims shape = whole_shape(factor);
  if (shape.empty() || shape.size() > 2 || a.local().rank() > 2 || shape[0] != a.partition().rows()) {
    fail<ShapeError>(
        "dot: a sum over the rows of a sharded array of shape {} needs a vector or a matrix with as many, "
        "not shape {}",
        a.shape(), shape);
  }
  const int rank = a.partition().world().rank();
  if (const auto* const ordinary = std::get_if<Array>(&factor))
    return rows_between(entering(a.partition().world(), *ordinary), a.partition().start(rank),
                        a.partition().start(rank + 1));
  if (std::get<Sharded>(factor).partition() != a.partition())
    throw ShapeError("dot: two sharded arrays have their rows on different ranks");
  return std::get<Sharded>(factor).local();
}

/// The transpose of one times the other. A half type is rounded once, after the ranks' sums.
Array summed_over_rows(const Sharded& sharded, const Outcome& a, const Outcome& b, Precision precision) {
  return with_ranks(sharded, message("dot of shapes {} and {}, over the rows", whole_shape(a), whole_shape(b)),
                    [&](Collective& call) {
                      const Array left = transpose(rows_beside(sharded, a));
                      const Array right = rows_beside(sharded, b);
                      const DType dtype = promote(left.dtype(), right.dtype());
                      const Array own =
                          is_half(dtype) ? dot_as(left, right, DType::SFloat) : curium::dot(left, right, precision);
                      call.describe({&own, 1});
                      const Array total = replicated_sum(call, own);
                      return total.rank() == 0 ? total : total.cast(dtype);
                    });
}

}  // namespace

Outcome dot(const Outcome& a, const Outcome& b, Precision precision) {
  const Sharded* const left = std::get_if<Sharded>(&a);
  const Sharded* const right = std::get_if<Sharded>(&b);
  if (left == nullptr && right == nullptr) return curium::dot(std::get<Array>(a), std::get<Array>(b), precision);
  if (left == nullptr) return summed_over_rows(*right, transpose(std::get<Array>(a)), b, precision);
  if (left->local().rank() == 1) return summed_over_rows(*left, a, b, precision);
  const Dims shape = whole_shape(b);
  if (right != nullptr || shape.size() > 2) {
    fail<ShapeError>("dot: a sharded array of shape {} takes an ordinary vector or matrix, not {} array of shape {}",
                     left->shape(), right != nullptr ? "a sharded" : "an", shape);
  }
  const Array factor = entering(left->partition().world(), std::get<Array>(b));
  return Sharded(left->partition(), curium::dot(left->local(), factor, precision));
}

Array transposed_dot(const Sharded& a, const Outcome& b, Precision precision) {
  return summed_over_rows(a, a, b, precision);
}

}  // namespace curium::distributed
