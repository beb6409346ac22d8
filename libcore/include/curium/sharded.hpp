// Arrays whose rows are dealt out to the ranks. Every rank makes the same calls. An ordinary array that meets one must
// have the same values on all of them, as each result that is an ordinary array has. Gradients are those that one
// process would get from the whole arrays.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "curium/distributed.hpp"
#include "curium/dot.hpp"
#include "curium/op.hpp"
#include "curium/reductions.hpp"

namespace curium::distributed {

/// Which rows each rank has: at least one, after those of the rank before.
class Partition {
 public:
  /// The first ranks have one more, where they do not divide.
  Partition(const World& world, std::int64_t rows);
  Partition(const World& world, std::span<const std::int64_t> counts);

  const World& world() const { return world_; }
  std::int64_t rows() const { return starts_->back(); }
  /// For the rank after the last, `rows`.
  std::int64_t start(int rank) const { return (*starts_)[rank]; }
  std::int64_t count(int rank) const { return start(rank + 1) - start(rank); }

  friend bool operator==(const Partition& a, const Partition& b) { return *a.starts_ == *b.starts_; }

 private:
  World world_;
  std::shared_ptr<const std::vector<std::int64_t>> starts_;
};

class Sharded {
 public:
  /// `local` has this rank's rows. Compute it from other Shardeds' and from what `align` gives.
  Sharded(Partition partition, Array local);

  const Partition& partition() const { return partition_; }
  const Array& local() const { return local_; }
  /// Of the whole.
  Dims shape() const;

 private:
  Partition partition_;
  Array local_;
};

/// What is left of an operation: rows that are still dealt out, or an ordinary array.
using Outcome = std::variant<Sharded, Array>;

/// A copy of this rank's rows of an array that all of them have.
Sharded shard(const World& world, const Array& whole);
/// The ranks' own rows, which may differ in number, as one array. It waits, and has no derivative.
Sharded from_local(const World& world, const Array& local);
/// Each rank reads only its own rows of a .npy file.
Sharded load(const World& world, const std::filesystem::path& path, Device device = default_device());
Array gather(const Sharded& a);

/// The part of an operand that meets this rank's rows of `a` in an element-wise operation.
Array align(const Sharded& a, const Outcome& operand);
/// At least one operand is a Sharded.
Sharded apply_op(Op op, std::span<const std::variant<Sharded, Operand>> operands);

/// If the first index is `all` or leads with `rest`, the result is a sharded view. If it is an integer or another
/// Range, the result is an ordinary copy.
Outcome index(const Sharded& a, std::span<const Index> indices);

/// Over axes that include the first, it gives an ordinary array.
Outcome reduce(Reduction reduction, const Sharded& a, const ReduceOptions& options = {}, std::int64_t ddof = 1);

/// Either factor may be ordinary. A product that sums over the rows gives an ordinary array.
Outcome dot(const Outcome& a, const Outcome& b, Precision precision = Precision::Full);
/// The transpose of `a` times `b`, which sums over the rows of both.
Array transposed_dot(const Sharded& a, const Outcome& b, Precision precision = Precision::Full);

struct ShardedTopK {
  Outcome values;
  Outcome positions;
};

/// Along the first axis, it gives ordinary arrays.
ShardedTopK topk(const Sharded& a, std::int64_t k, std::int64_t axis = -1, bool largest = true);

}  // namespace curium::distributed
