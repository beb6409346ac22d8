#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/linalg.hpp"
#include "curium/sorting.hpp"
#include "ops/distributed/sharding.hpp"
#include "types/shape.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

/// A reduction over axes that include the first. Each rank reduces its own rows, and keeps the axes. The partial
/// results are then the rows of a small array, which every rank reduces in the same order.
class RowReduction {
 public:
  RowReduction(Collective& call, const Sharded& a, const ReduceOptions& options, Dims axes)
      : call_(call), a_(a), options_(options), kept_{.axes = std::move(axes), .keepdims = true, .nan = options.nan} {}

  Array compute(Reduction reduction, std::int64_t ddof) const {
    const Array& local = a_.local();
    const DType dtype = curium::reduce(reduction, local, options_).dtype();  // which also checks the call
    const Array wide = is_half(local.dtype()) ? local.cast(DType::SFloat) : local;
    switch (reduction) {
      case Reduction::Sum: return shaped(replicated_sum(call_, sum(wide, kept_))).cast(dtype);
      case Reduction::Prod: return across(reduction, curium::reduce(reduction, wide, kept_), false).cast(dtype);
      case Reduction::KahanSum: return across(reduction, sum_and_rest(wide), false).cast(dtype);
      case Reduction::Min:
      case Reduction::Max: return shaped(extreme_of(reduction));
      case Reduction::Ptp:
        if (is_taped(local)) return shaped(extreme_of(Reduction::Max) - extreme_of(Reduction::Min));
        return across(reduction, concatenate({min(local, kept_), max(local, kept_)}), options_.nan);
      case Reduction::ArgMin: return position_of(Reduction::Min, reduction);
      case Reduction::ArgMax: return position_of(Reduction::Max, reduction);
      case Reduction::Mean: return shaped(mean_of(in_double())).cast(dtype);
      case Reduction::Rms: return shaped(root_mean_square(in_double())).cast(dtype);
      case Reduction::Var:
      case Reduction::Stddev: return shaped(spread(reduction, ddof)).cast(dtype);
      default: return across(reduction, curium::reduce(reduction, local, kept_), options_.nan);
    }
  }

 private:
  Array in_double() const { return a_.local().cast(promote(a_.local().dtype(), DType::DFloat)); }
  Array shaped(const Array& kept) const { return options_.keepdims ? kept : squeeze(kept, kept_.axes).copy(); }

  Array across(Reduction reduction, const Array& partial, bool nan) const {
    return curium::reduce(reduction, replicated_rows(call_, partial),
                          {kept_.axes, options_.keepdims, nan, options_.as_number});
  }

  /// Two rows, of which the second has what rounding the first has lost.
  Array sum_and_rest(const Array& values) const {
    const Array total = curium::reduce(Reduction::KahanSum, values, kept_);
    const Array rest = untaped([&] {
      Dims missing = Dims::filled(values.rank(), 0);
      for (const std::int64_t axis : kept_.axes) missing[axis] = axis == 0 ? 0 : values.shape()[axis] - 1;
      const Array row = pad(-total, Dims::filled(values.rank(), 0), missing);
      return where(is_finite(total), curium::reduce(Reduction::KahanSum, concatenate({values, row}), kept_), 0);
    });
    return concatenate({total, rest});
  }

  /// Equal extremes share the derivative evenly, on whichever ranks they are.
  Array extreme_of(Reduction extreme) const {
    const Array& local = a_.local();
    Array value = untaped(
        [&] { return curium::reduce(extreme, replicated_rows(call_, curium::reduce(extreme, local, kept_)), kept_); });
    if (!is_taped(local)) return value;
    const Array is_chosen = local == value;
    const ReduceOptions plain{.axes = kept_.axes, .keepdims = true};
    const Array total = replicated_sum(call_, sum(where(is_chosen, in_double(), 0), plain));
    return record_as(value, (total / maximum(replicated_sum(call_, sum(is_chosen, plain)), 1)).cast(value.dtype()));
  }

  /// The reduced points that each row has.
  std::int64_t points_per_row() const {
    std::int64_t points = 1;
    for (const std::int64_t axis : kept_.axes) points *= axis == 0 ? 1 : a_.local().shape()[axis];
    return points;
  }

  Array position_of(Reduction extreme, Reduction position) const {
    const Untaped positions_are_constant;
    const Partition& partition = a_.partition();
    const Array own =
        curium::reduce(position, a_.local(), kept_).cast(index_type(partition.rows() * points_per_row())) +
        (partition.start(partition.world().rank()) * points_per_row());
    const Array extremes = replicated_rows(call_, curium::reduce(extreme, a_.local(), kept_));
    const Array winners = curium::reduce(position, extremes, {.axes = {0}, .keepdims = true, .nan = options_.nan});
    return shaped(take_along_axis(replicated_rows(call_, own), winners, 0));
  }

  bool skips_nan() const { return options_.nan && is_inexact(a_.local().dtype()); }

  /// How many elements count, in a row for each rank.
  const Array& counts() const {
    if (counts_) return *counts_;
    if (skips_nan())
      return counts_.emplace(replicated_rows(call_, sum(~is_nan(a_.local()), kept_).cast(DType::DFloat)));
    Dims shape = Dims::filled(a_.local().rank(), 1);
    shape[0] = a_.partition().world().size();
    return counts_.emplace(array(counts_of(a_.partition()), shape, a_.local().device()).cast(DType::DFloat) *
                           points_per_row());
  }

  Array total_count() const { return sum(counts(), {.axes = {0}, .keepdims = true}); }

  /// A rank whose elements are all skipped has a NaN.
  Array partials(Reduction reduction, const Array& values) const {
    const Array all = replicated_rows(call_, curium::reduce(reduction, values, kept_));
    return where(counts() == 0, 0, all);
  }

  Array mean_of(const Array& values) const {
    const Array means = partials(Reduction::Mean, values);
    return sum(means * (counts() / total_count()), {.axes = {0}, .keepdims = true});
  }

  Array root_mean_square(const Array& values) const {
    const Array roots = partials(Reduction::Rms, values);
    return linalg::norm(roots * sqrt(counts() / total_count()), linalg::NamedNorm::Euclidean, {0}, true);
  }

  /// Doubles would round large integers that lie close together, but hold their distances from the least.
  Array shifted_in_double() const {
    const Array& local = a_.local();
    if (!is_integer(local.dtype()) || size_of(local.dtype()) < 8) return in_double();
    return (local.cast(DType::UInt64) - extreme_of(Reduction::Min).cast(DType::UInt64)).cast(DType::DFloat);
  }

  Array spread(Reduction statistic, std::int64_t ddof) const {
    const Array values = shifted_in_double();
    const Array root = root_mean_square(values - entering(a_.partition().world(), mean_of(values)));
    const Array correction = total_count() / maximum(total_count() - ddof, 0);
    return statistic == Reduction::Var ? square(root) * correction : root * sqrt(correction);
  }

  Collective& call_;
  const Sharded& a_;
  ReduceOptions options_;
  ReduceOptions kept_;
  mutable std::optional<Array> counts_;
};

}  // namespace

Outcome reduce(Reduction reduction, const Sharded& a, const ReduceOptions& options, std::int64_t ddof) {
  const std::size_t rank = a.local().rank();
  Dims axes;
  for (const std::int64_t axis : options.axes)
    axes.push_back(static_cast<std::int64_t>(checked_axis(to_string(reduction), axis, rank)));
  for (std::size_t axis = 0; options.axes.empty() && axis < rank; ++axis)
    axes.push_back(static_cast<std::int64_t>(axis));
  if (std::ranges::count(axes, 0) == 0) {
    return Sharded(a.partition(), reduction == Reduction::Var      ? var_with_ddof(a.local(), ddof, options)
                                  : reduction == Reduction::Stddev ? stddev_with_ddof(a.local(), ddof, options)
                                                                   : curium::reduce(reduction, a.local(), options));
  }
  const std::string name = message("{} over axes {}{}", reduction, axes, options.nan ? ", with nan," : "");
  return with_ranks(a, name,
                    [&](Collective& call) { return RowReduction(call, a, options, axes).compute(reduction, ddof); });
}

/// The ranks' candidates are joined in their order, so equal elements keep theirs.
ShardedTopK topk(const Sharded& a, std::int64_t k, std::int64_t axis, bool largest) {
  const Partition& partition = a.partition();
  if (checked_axis("topk", axis, a.local().rank()) != 0) {
    const TopK own = curium::topk(a.local(), k, axis, largest);
    return {Sharded(partition, own.values), Sharded(partition, own.positions)};
  }
  if (k < 0 || k > partition.rows()) fail<ArgumentError>("topk: cannot take {} of {} rows", k, partition.rows());
  return with_ranks(a, message("topk ({} {})", k, largest ? "greatest" : "least"), [&](Collective& call) {
    std::vector counts = counts_of(partition);
    for (std::int64_t& count : counts) count = std::min(count, k);
    const int rank = partition.world().rank();
    const TopK own = curium::topk(a.local(), counts[rank], 0, largest);
    const TopK best = curium::topk(replicated_rows(call, own.values, counts), k, 0, largest);
    const Array rows = own.positions.cast(index_type(partition.rows())) + partition.start(rank);
    return ShardedTopK{best.values, take_along_axis(replicated_rows(call, rows, counts), best.positions, 0)};
  });
}

}  // namespace curium::distributed
