#include "ops/distributed/collective.hpp"

#include "array/call.hpp"
#include "array/tape.hpp"
#include "curium/creation.hpp"
#include "device/probe.hpp"
#include "graph/engine_guard.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

Notice notice_of(Notice::Kind kind, std::string_view text, Notice notice = {}) {
  notice.kind = kind;
  text.copy(notice.text.data(), notice.text.size() - 1);
  return notice;
}

/// Throws unless the other rank does as this one.
void compare(const Notice& own, int rank, const Notice& other, int peer) {
  if (other.kind == Notice::Kind::Leaving) fail<DistributedError>("rank {} has ended", peer);
  if (other.kind == Notice::Kind::Failing) fail<DistributedError>("rank {} has failed: {}", peer, other.text.data());
  if (other.digest == own.digest) return;
  if (other.text == own.text) {
    fail<DistributedError>("rank {} and rank {} both call {}, but with other keys, or later arrays that differ", rank,
                           peer, own.text.data());
  }
  fail<DistributedError>("the ranks disagree: rank {} calls {}, and rank {} calls {}", rank, own.text.data(), peer,
                         other.text.data());
}

void meet(ProcessGroup& group, const Notice& own, std::optional<int> peer) {
  const HostProbe probe(HostProbe::Kind::Wait, "wait for the other ranks");
  if (peer) return compare(own, group.rank, group.meet(*peer, own), *peer);
  const std::vector<Notice>& all = group.meet(own);
  for (int rank = 0; rank < group.size; ++rank) compare(own, group.rank, all[rank], rank);
}

}  // namespace

Collective::Collective(const distributed::World& world, std::string name, std::optional<int> peer)
    : world_(world), name_(std::move(name)), peer_(peer), digest_(digest_of(name_)) {
  if (world.group() != nullptr) before_blocking();
}

void Collective::describe(const Array& operand, const Dims& shape) {
  constexpr std::size_t most_shown = 4;
  const bool is_on_host = engine_of(operand).capabilities.has_host_memory;
  if (world_.size() > 1 && !is_on_host && operand.device() != world_.device())
    fail<DeviceError>("{}: an array is on {}, but this rank's device is {}", name_, operand.device(), world_.device());
  digest_ = digest_of(digest_, operand.dtype(), shape, is_on_host, is_taped(operand));
  if (operand_count_ < most_shown) {
    operands_ += message("{} {}{} on {}{}", operand_count_ == 0 ? " of" : ",", operand.dtype(), shape,
                         is_on_host ? "the CPU" : "a GPU", is_taped(operand) ? " with a gradient" : "");
  }
  single_ = {.dtype = operand.dtype(), .is_on_host = is_on_host};
  if (++operand_count_ > 1) return;
  single_.rank = static_cast<int>(shape.size());
  std::ranges::copy(shape, single_.shape.begin());
}

void Collective::describe(std::span<const Array> operands, std::string_view label) {
  for (const Array& operand : operands) describe(operand, operand.shape());
  digest_ = digest_of(digest_, label);
  if (!label.empty()) single_.rank = -1;
}

Notice Collective::notice() const {
  const std::string count = operand_count_ > 1 ? message(" ({} arrays)", operand_count_) : "";
  Notice notice = notice_of(Notice::Kind::Calling, name_ + operands_ + count, single_);
  notice.digest = digest_;
  return notice;
}

void Collective::announce(const Error& error) const {
  ProcessGroup* const group = world_.group();
  if (group == nullptr || has_begun() || Recorder::active() != nullptr) return;
  const std::lock_guard held(group->turn);
  const Notice failing = notice_of(Notice::Kind::Failing, error.what());
  try {
    if (peer_) {
      group->meet(*peer_, failing);
    } else {
      group->meet(failing);
    }
  } catch (const DistributedError&) {  // NOLINT(bugprone-empty-catch): the first error says more, and this one lasts
  }
}

void Collective::agree(Device device) { transfer(Transfer::Kind::Broadcast, zeros({0}, DType::UInt8, device), {0}); }

Array Collective::transfer(Transfer::Kind kind, const Array& source, const Dims& shape, int peer) {
  const Untaped hidden;
  ProcessGroup* const group = world_.group();
  if (group == nullptr) return source.copy();
  Engine& engine = engine_of(source);
  const EngineGuard guard(engine);

  // All that can fail on one rank alone comes before the meeting.
  BufferUses buffers(2);
  std::optional<NodeView> sent;
  if (source.size() > 0 && kind != Transfer::Kind::Receive) {
    evaluate(*sent.emplace(dense(source)).node);
    buffers[0] = reads(first_element(*sent));
  }
  const NodePtr received = product(shape) > 0 ? allocate_node(engine, source.dtype(), shape) : nullptr;
  if (received) buffers[1] = writes(received->buffer.start());
  Array result = received ? array_of(received) : zeros(shape, source.dtype(), source.device());

  const bool has_parts = kind == Transfer::Kind::AllToAll || kind == Transfer::Kind::SumScatter;
  const std::int64_t bytes = bytes_of(source.size(), source.dtype());
  const Transfer what{kind, has_parts ? bytes / group->size : bytes, peer, source.dtype()};
  const Notice own = notice();
  const auto issue = [group, what, own, pair = peer_](CallContext& context) {
    const std::lock_guard held(group->turn);
    meet(*group, own, pair);
    context.passes = what.part_bytes > 0 ? 1 : 0;
    try {
      if (what.part_bytes > 0) context.backend.communicator(*group).transfer(what, context.at(0), context.at(1));
    } catch (const Error& error) {
      group->abandon(error.what());
      throw;
    }
  };
  const auto describe = [name = name_, bytes] { return Work{name, bytes}; };
  if (!past_retrying_) past_retrying_.emplace();
  submit(engine, {std::move(buffers), LibraryCall{describe, issue, digest_of(digest_, kind, bytes),
                                                  /*is_capturable=*/false, /*has_side_effects=*/true}});
  return result;
}

Array Collective::record(const Array& value, const Array& input,
                         std::function<Array(Collective&, const Array&)> pullback) const {
  if (!is_taped(input)) return value;
  // A trace meets no one, and one rank may trace again where another replays.
  const bool is_counted = world_.group() != nullptr && Recorder::active() == nullptr;
  const std::string name = message("the gradient of {}{}", name_,
                                   is_counted ? message(" number {}", world_.group()->meetings()) : std::string());
  return detail::record(value, input, [world = world_, name, pullback = std::move(pullback)](const Array& cotangent) {
    return run(world, name, [&](Collective& call) {
      call.describe({&cotangent, 1});
      return pullback(call, cotangent);
    });
  });
}

}  // namespace curium::detail
