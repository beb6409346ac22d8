// The ways between sharded and replicated values. A replicated value has one cotangent, which every rank has whole, so
// going back through one of these communicates just where going forward did not.
#pragma once

#include <span>

#include "curium/sharded.hpp"
#include "ops/distributed/collective.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium::detail {

std::vector<std::int64_t> counts_of(const distributed::Partition& partition);

/// Runs a call that communicates for a sharded array. The ranks must agree on its type, shape and partition.
template <class Body>
auto with_ranks(const distributed::Sharded& a, std::string name, Body body) {
  return Collective::run(a.partition().world(), std::move(name), [&](Collective& call) {
    call.describe(a.local(), a.shape());
    call.describe({}, message("{}", digest_of(counts_of(a.partition()))));
    return body(call);
  });
}

/// What each rank has from every rank, along the first axis. The ranks have `counts` rows, or else all the same number.
Array replicated_rows(Collective& call, const Array& own, std::span<const std::int64_t> counts = {});
/// The sum of the ranks' arrays.
Array replicated_sum(Collective& call, const Array& own);

/// An ordinary array that meets sharded rows. Each rank's cotangent is a part of its own, so its pullback adds them up.
Array entering(const distributed::World& world, const Array& replicated);

/// A view of the rows from `first` on, up to `end`.
Array rows_between(const Array& array, std::int64_t first, std::int64_t end);

}  // namespace curium::detail
