#include <numeric>

#include "array/tape.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "ops/distributed/sharding.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

std::vector<std::int64_t> even_counts(const World& world, std::int64_t rows) {
  if (rows < world.size()) fail<ShapeError>("{} ranks need at least a row each, but there are {}", world.size(), rows);
  std::vector<std::int64_t> counts(world.size(), rows / world.size());
  for (std::int64_t rank = 0; rank < rows % world.size(); ++rank) ++counts[rank];
  return counts;
}

void check_has_rows(std::string_view operation, const Array& array) {
  if (array.rank() == 0) fail<ShapeError>("{}: an array of no axes has no rows", operation);
}

Array own_rows(const Partition& partition, const Array& whole) {
  const int rank = partition.world().rank();
  return rows_between(entering(partition.world(), whole), partition.start(rank), partition.start(rank + 1));
}

}  // namespace

Partition::Partition(const World& world, std::int64_t rows) : Partition(world, even_counts(world, rows)) {}

Partition::Partition(const World& world, std::span<const std::int64_t> counts) : world_(world) {
  if (std::ssize(counts) != world.size() || std::ranges::min(counts) < 1)
    fail<ShapeError>("each of the {} ranks needs at least one row", world.size());
  std::vector<std::int64_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  starts_ = std::make_shared<std::vector<std::int64_t>>(std::move(starts));
}

Sharded::Sharded(Partition partition, Array local) : partition_(std::move(partition)), local_(std::move(local)) {
  const std::int64_t count = partition_.count(partition_.world().rank());
  if (local_.rank() == 0 || local_.shape()[0] != count)
    fail<ShapeError>("this rank has {} rows of the sharded array, which shape {} has not", count, local_.shape());
}

Dims Sharded::shape() const {
  Dims whole = local_.shape();
  whole[0] = partition_.rows();
  return whole;
}

Sharded shard(const World& world, const Array& whole) {
  return Collective::run(world, "shard", [&](Collective& call) {
    check_has_rows("shard", whole);
    const Partition partition(world, whole.shape()[0]);
    // Stored, so that the whole can be freed.
    Sharded result(partition, own_rows(partition, whole).copy().evaluate());
    call.describe({&whole, 1});
    call.agree(whole.device());
    return result;
  });
}

Sharded from_local(const World& world, const Array& local) {
  refuse_in_trace("from_local", "call it outside");
  return Collective::run(world, "from_local", [&](Collective& call) {
    check_has_rows("from_local", local);
    refuse_derivative("from_local", local);
    const Array own = local.copy();
    Dims row = local.shape();
    row[0] = 1;
    call.describe(local, row);
    const Array counts = call.all_gather(array({local.shape()[0]}, Device::cpu()));
    return Sharded(Partition(world, counts.to_vector<std::int64_t>()), own);
  });
}

Array gather(const Sharded& a) {
  return with_ranks(a, "gather",
                    [&](Collective& call) { return replicated_rows(call, a.local(), counts_of(a.partition())); });
}

Array align(const Sharded& a, const Outcome& operand) {
  const Dims shape = a.shape();
  if (const auto* const other = std::get_if<Sharded>(&operand)) {
    if (other->local().rank() != shape.size() || other->shape()[0] != shape[0])
      fail<ShapeError>("sharded arrays of shapes {} and {} do not meet row by row", shape, other->shape());
    if (other->partition() != a.partition())
      throw ShapeError("two sharded arrays have their rows on different ranks; gather one, or deal both out alike");
    return other->local();
  }
  const auto& ordinary = std::get<Array>(operand);
  const bool has_rows = ordinary.rank() >= shape.size() && ordinary.shape()[0] != 1;
  if (ordinary.rank() > shape.size() || (has_rows && ordinary.shape()[0] != shape[0]))
    fail<ShapeError>("shape {} does not broadcast along the rows of a sharded array of shape {}", ordinary.shape(),
                     shape);
  return has_rows ? own_rows(a.partition(), ordinary) : entering(a.partition().world(), ordinary);
}

Sharded apply_op(Op op, std::span<const std::variant<Sharded, Operand>> operands) {
  const auto first = std::ranges::find_if(operands, [](const auto& each) { return each.index() == 0; });
  if (first == operands.end()) throw ArgumentError("no operand is a sharded array");
  const auto& a = std::get<Sharded>(*first);
  std::vector<Operand> locals;
  locals.reserve(operands.size());
  for (const auto& each : operands) {
    const Operand* const plain = std::get_if<Operand>(&each);
    if (plain == nullptr) {
      locals.emplace_back(align(a, std::get<Sharded>(each)));
    } else if (plain->array() == nullptr) {
      locals.push_back(*plain);
    } else {
      const Array part = align(a, *plain->array());
      locals.push_back(plain->is_traced() ? Operand::traced(part) : plain->is_list() ? Operand::list(part) : part);
    }
  }
  return {a.partition(), curium::apply_op(op, locals)};
}

}  // namespace curium::distributed
