#include <map>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "ops/distributed/collective.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/shape/composing.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

/// Past this, a transfer's latency is small beside its time, and a copy into a bucket would only cost memory.
constexpr std::int64_t bucket_bytes = std::int64_t{32} << 20;

constexpr std::array<std::string_view, combine_count> combine_names{"sum", "mean", "prod", "min", "max"};

/// A collective on a list of arrays. Each is cut along its first axis into parts, and its result is joined from parts.
struct Bucketing {
  std::int64_t parts_in;
  std::int64_t parts_out;
  /// Takes an array with elements and axes.
  std::function<Array(const Array&)> move;
};

Dims result_shape(const Array& array, const Bucketing& how) {
  Dims shape = array.shape();
  if (!shape.empty()) shape[0] = shape[0] / how.parts_in * how.parts_out;
  return shape;
}

/// The places of the arrays with elements, grouped by device and type.
std::vector<std::vector<std::size_t>> buckets_of(std::span<const Array> arrays) {
  struct Open {
    std::size_t bucket;
    std::int64_t bytes;
  };
  std::vector<std::vector<std::size_t>> buckets;
  std::map<std::pair<int, DType>, Open> open;
  for (std::size_t place = 0; place < arrays.size(); ++place) {
    const Array& array = arrays[place];
    const std::int64_t bytes = bytes_of(array.size(), array.dtype());
    if (bytes == 0) continue;
    if (bytes > bucket_bytes / 2) {
      buckets.push_back({place});
      continue;
    }
    Open& own = open.try_emplace({array.device().index(), array.dtype()}, Open{0, bucket_bytes}).first->second;
    if (own.bytes + bytes > bucket_bytes) {
      own = {buckets.size(), 0};
      buckets.emplace_back();
    }
    own.bytes += bytes;
    buckets[own.bucket].push_back(place);
  }
  return buckets;
}

/// A bucket has a row for each part. Pending arrays are computed straight into it, and results are pending copies out.
std::vector<Array> bucketed(Collective& call, std::span<const Array> arrays, const Bucketing& how) {
  std::vector<Array> results;
  results.reserve(arrays.size());
  for (const Array& array : arrays) {
    if (how.parts_in > 1 && (array.rank() == 0 || array.shape()[0] % how.parts_in != 0))
      fail<ShapeError>("{}: the first axis of shape {} does not divide among {} ranks", call.name(), array.shape(),
                       how.parts_in);
    results.push_back(zeros(result_shape(array, how), array.dtype(), array.device()));
  }
  const std::vector buckets = buckets_of(arrays);
  if (buckets.empty()) call.agree(arrays.empty() ? call.world().device() : arrays.front().device());
  for (const std::vector<std::size_t>& bucket : buckets) {
    if (const Array& only = arrays[bucket.front()]; bucket.size() == 1 && only.rank() > 0) {
      results[bucket.front()] = how.move(only);
      continue;
    }
    std::vector<Array> members;
    members.reserve(bucket.size());
    for (const std::size_t place : bucket)
      members.push_back(in_shape(arrays[place], {how.parts_in, arrays[place].size() / how.parts_in}));
    const Array moved = how.move(concatenate(members, 1));
    std::int64_t column = 0;
    for (std::size_t index = 0; index < bucket.size(); ++index) {
      const std::int64_t first = std::exchange(column, column + columns_of(members[index]));
      Array& result = results[bucket[index]];
      result = reshaped_copy(take_columns(moved, first, column), result.shape());
    }
  }
  return results;
}

std::vector<Array> combining(const World& world, std::string_view operation, World::Arrays arrays, Combine how,
                             std::string_view label, std::int64_t parts,
                             Array (Collective::*move)(const Array&, Combine)) {
  const std::string name = message("{} ({})", operation, combine_names.at(static_cast<std::size_t>(how)));
  return Collective::run(world, name, [&](Collective& call) {
    call.describe(arrays, label);
    std::vector<Array> converted;
    converted.reserve(arrays.size());
    for (const Array& array : arrays) converted.push_back(array.cast(combined_type(name, array.dtype(), how)));
    return bucketed(call, converted, {parts, 1, [&](const Array& all) { return (call.*move)(all, how); }});
  });
}

void check_peer(std::string_view operation, const World& world, int peer) {
  if (peer < 0 || peer >= world.size() || peer == world.rank())
    fail<ArgumentError>("{}: {} is no other rank; this is rank {} of {}", operation, peer, world.rank(), world.size());
}

/// Both sides give the call one name.
std::string message_name(int from, int to) { return message("a transfer from rank {} to rank {}", from, to); }

}  // namespace

void World::barrier() const {
  const Recorder* const recorder = Recorder::active();
  const bool follows_trace = recorder != nullptr && recorder->engine() != nullptr;
  Collective::run(*this, "barrier",
                  [&](Collective& call) { call.agree(follows_trace ? recorder->engine()->device() : device_); });
}

std::vector<Array> World::all_reduce(Arrays arrays, Combine how, std::string_view label) const {
  return combining(*this, "all_reduce", arrays, how, label, 1, &Collective::all_reduce);
}

std::vector<Array> World::reduce_scatter(Arrays arrays, Combine how, std::string_view label) const {
  return combining(*this, "reduce_scatter", arrays, how, label, size(), &Collective::reduce_scatter);
}

std::vector<Array> World::broadcast(Arrays arrays, int root, std::string_view label) const {
  return Collective::run(*this, message("broadcast from rank {}", root), [&](Collective& call) {
    if (root < 0 || root >= size())
      fail<ArgumentError>("broadcast: there is no rank {} in a world of {}", root, size());
    call.describe(arrays, label);
    // The others need not have written theirs.
    std::vector<Array> sources(arrays.begin(), arrays.end());
    for (Array& source : sources) {
      if (rank() != root && !is_taped(source)) source = zeros(source.shape(), source.dtype(), source.device());
    }
    return bucketed(call, sources, {1, 1, [&](const Array& all) { return call.broadcast(all, root); }});
  });
}

std::vector<Array> World::all_gather(Arrays arrays, std::string_view label) const {
  return Collective::run(*this, "all_gather", [&](Collective& call) {
    call.describe(arrays, label);
    std::vector<Array> rows;
    rows.reserve(arrays.size());
    for (const Array& array : arrays) rows.push_back(array.rank() > 0 ? array : in_shape(array, {1}));
    return bucketed(call, rows, {1, size(), [&](const Array& all) { return call.all_gather(all); }});
  });
}

std::vector<Array> World::all_to_all(Arrays arrays, std::string_view label) const {
  return Collective::run(*this, "all_to_all", [&](Collective& call) {
    call.describe(arrays, label);
    return bucketed(call, arrays, {size(), size(), [&](const Array& all) { return call.all_to_all(all); }});
  });
}

void World::send_to(int peer, Arrays arrays, std::string_view label) const {
  check_peer("send_to", *this, peer);
  const auto send = [&](Collective& call) {
    for (const Array& array : arrays) refuse_derivative("send_to", array);
    call.describe(arrays, label);
    const auto move = [&](const Array& all) {
      call.transfer(Transfer::Kind::Send, all, {0}, peer);
      return all;
    };
    bucketed(call, arrays, {1, 1, move});
  };
  Collective::run(*this, message_name(rank(), peer), send, peer);
}

std::vector<Array> World::receive_from(int peer, Arrays like, std::string_view label) const {
  check_peer("receive_from", *this, peer);
  const auto receive = [&](Collective& call) {
    std::vector<Array> blanks;
    blanks.reserve(like.size());
    for (const Array& array : like) blanks.push_back(zeros(array.shape(), array.dtype(), array.device()));
    call.describe(blanks, label);
    const auto move = [&](const Array& all) { return call.transfer(Transfer::Kind::Receive, all, all.shape(), peer); };
    return bucketed(call, blanks, {1, 1, move});
  };
  return Collective::run(*this, message_name(peer, rank()), receive, peer);
}

Array World::receive_from(int peer) const {
  check_peer("receive_from", *this, peer);
  refuse_in_trace("receiving an array of an unknown shape", "give one that it is like");
  before_blocking();
  const Notice offer = [&] {
    const std::lock_guard held(group_->turn);
    return group_->peek(peer);
  }();
  // If the offer is of no one array, the two will disagree, and both say so.
  const Dims shape(std::span(offer.shape).first(std::max(offer.rank, 0)));
  const Array like = zeros(shape, offer.dtype, offer.is_on_host ? Device::cpu() : device_);
  return receive_from(peer, {&like, 1}).front();
}

}  // namespace curium::distributed
