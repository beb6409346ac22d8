#include "runtime/recording/executor.hpp"

#include <algorithm>
#include <set>

#include "device/caller.hpp"
#include "runtime/allocation.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/exchange.hpp"

namespace curium::detail {

namespace {

/// Fewer kernels are done sooner by themselves than in a graph, with its exchanges. A library's call counts
/// as two.
constexpr std::size_t least_graph_kernels = 3;
/// An address that changes sooner than this will keep changing.
constexpr std::int64_t least_steady_runs = 16;
/// Other code can spoil a capture, as by waiting for the device. The commands then still run one by one.
constexpr int capture_attempts = 3;
/// The first runs may load kernels, or wait for them.
constexpr std::int64_t slow_runs = 3;
constexpr std::chrono::milliseconds blocking_duration{1};

class NoWorkspace final : public Workspace {
  std::byte* take_bytes(std::int64_t /*bytes*/) override {
    throw std::logic_error("a call in a graph took a workspace");
  }
};

/// `bases` has an address for each binding.
void add_command(GraphNode& node, const RecordedCommand& command, const std::vector<std::byte*>& bases,
                 Backend& backend) {
  std::vector<std::byte*> addresses;
  addresses.reserve(command.uses.size());
  for (const RecordedUse& use : command.uses)
    addresses.push_back(use.buffer != RecordedUse::no_buffer ? bases[use.buffer] + use.offset : nullptr);
  if (command.kernel() != nullptr) {
    Kernel& kernel = node.kernels.emplace_back(*command.kernel());
    for (std::size_t slot = 0; slot < addresses.size(); ++slot) kernel.accesses[slot].base = addresses[slot];
    return;
  }
  node.call = [&call = *command.call(), &backend, addresses] {
    NoWorkspace workspace;
    CallContext context{backend, addresses, workspace};
    call.issue(context);
  };
}

std::set<int> bindings_of(std::span<const PlannedLaunch> launches) {
  std::set<int> bindings{0};
  for (const PlannedLaunch& launch : launches) {
    for (const RecordedCommand& command : launch.commands) {
      for (const RecordedUse& use : command.uses) bindings.insert(use.buffer);
    }
  }
  bindings.erase(RecordedUse::no_buffer);
  return bindings;
}

}  // namespace

Executor::Executor(Engine& engine, ExecutionPlan plan)
    : engine_(engine),
      plan_(std::move(plan)),
      addresses_(plan_.bindings.size()),
      attempts_left_(engine.capabilities.launches_graphs ? capture_attempts : 0) {
  for (const int binding : bindings_of(plan_.launches)) addresses_[binding].is_used = true;
  // A few small arguments are likely to be a batch, and many a model's weights.
  const bool has_few_arguments =
      std::ranges::count(plan_.bindings, Binding::Kind::Argument, &Binding::kind) <= scalar::ExchangePass::max_moves;
  for (std::size_t index = 0; index < addresses_.size(); ++index) {
    const Binding& binding = plan_.bindings[index];
    addresses_[index].is_moving =
        binding.kind == Binding::Kind::Result ||
        (binding.kind == Binding::Kind::Argument && has_few_arguments && binding.bytes < least_unstaged_bytes / 16);
  }
}

void Executor::prepare(std::span<BufferRef> places) {
  if (runs_ < slow_runs || last_duration_ > blocking_duration) before_blocking();
  if (!list_) {
    Buffer arena(engine_, plan_.bindings.front().bytes);
    if (!plan_.constants.empty())
      upload(engine_, arena.start() + plan_.constants_offset, std::as_bytes(std::span(plan_.constants)));
    arena_ = std::move(arena);

    list_ = std::make_unique<Graphs>(std::vector{Segment{0, plan_.launches.size()}},
                                     Exchange(engine_, plan_, arena_.start()));
    std::string().swap(plan_.constants);
  }
  places.front() = arena_.start();
  if (!engine_.capabilities.launches_graphs) return;
  follow_addresses(places);
  if (graphs_ && graphs_->mailbox) graphs_->mailbox->make_room();
  if (runs_ == 0 || !is_time_for_graphs()) return;
  before_blocking();
  try_to_make_graphs(places);
}

void Executor::run(std::span<const BufferRef> places, std::span<const Element> parameters, const ErrorWatch& watch) {
  const auto start = std::chrono::steady_clock::now();
  // A profile times each command, and lists it under its own line.
  run_segments(graphs_ && !is_profiling() ? *graphs_ : *list_, places, parameters, watch);
  last_duration_ = std::chrono::steady_clock::now() - start;
  // The first run has had the libraries load what they need, and this one starts the compiles.
  if (++runs_ == 1 && is_time_for_graphs()) try_to_make_graphs(places);
}

void Executor::follow_addresses(std::span<const BufferRef> places) {
  for (std::size_t index = 0; index < places.size(); ++index) {
    Address& address = addresses_[index];
    if (!address.is_used || address.is_moving) continue;
    const std::byte* const now = unordered_address<std::byte>(places[index]);
    if (now == address.last) continue;
    address.is_moving = runs_ > 0 && runs_ - address.since_run < least_steady_runs;
    address.last = now;
    address.since_run = runs_;
    graphs_.reset();
  }
}

bool Executor::is_staged(std::size_t binding) const {
  const Binding& memory = plan_.bindings[binding];
  return addresses_[binding].is_moving && !memory.is_foreign && memory.bytes < least_unstaged_bytes;
}

bool Executor::is_capturable(const PlannedLaunch& launch) const {
  const auto has_lasting_address = [&](const RecordedUse& use) {
    return use.buffer == RecordedUse::no_buffer || !addresses_[use.buffer].is_moving || is_staged(use.buffer);
  };
  return std::ranges::all_of(launch.commands, [&](const RecordedCommand& command) {
    // A graph could not give each launch a ticket of its own for its error flag.
    return (command.call() != nullptr ? command.call()->is_capturable : !command.kernel()->may_raise()) &&
           std::ranges::all_of(command.uses, has_lasting_address);
  });
}

/// Those that are worth a graph have their bindings listed.
std::vector<Executor::Segment> Executor::segments() const {
  std::vector<Segment> found;
  for (std::size_t first = 0; first < plan_.launches.size(); first = found.back().end) {
    std::size_t end = first;
    while (end < plan_.launches.size() && is_capturable(plan_.launches[end])) ++end;
    Segment& segment = found.emplace_back(first, std::max(end, first + 1));
    const std::span launches = std::span(plan_.launches).subspan(first, end - first);
    std::size_t kernels = 0;
    for (const PlannedLaunch& launch : launches)
      kernels += launch.commands.front().call() != nullptr ? 2 : launch.commands.size();
    if (kernels >= least_graph_kernels) std::ranges::copy(bindings_of(launches), std::back_inserter(segment.bindings));
  }
  return found;
}

bool Executor::is_time_for_graphs() const {
  return !graphs_ && attempts_left_ > 0 && !is_profiling() && (!compile_ || compile_->is_done());
}

void Executor::try_to_make_graphs(std::span<const BufferRef> places) {
  std::vector<Segment> found = segments();
  std::set<int> captured;
  for (const Segment& segment : found) captured.insert(segment.bindings.begin(), segment.bindings.end());
  std::vector<std::size_t> staged;
  std::ranges::copy_if(captured, std::back_inserter(staged), [&](int binding) { return is_staged(binding); });

  const CooperationGuard without_compiler({.waits_outside = true});
  compile_.reset();
  try {
    auto made = std::make_unique<Graphs>(std::move(found), Exchange(engine_, plan_, arena_.start(), staged));
    Graphs& graphs = *made;
    if (!captured.empty() && !graphs.segments.front().bindings.empty() && graphs.exchange.message_words() > 0)
      graphs.mailbox = std::make_unique<Mailbox>(engine_, graphs.exchange.message_words());
    std::vector<BufferRef> bound(places.begin(), places.end());
    graphs.exchange.bind(bound);
    for (Segment& segment : graphs.segments) {
      if (!segment.bindings.empty()) segment.graph = make_graph(graphs, segment, bound);
    }
    if (!compile_) graphs_ = std::move(made);
  } catch (const Error&) {
    --attempts_left_;
  }
}

BufferUses Executor::uses_of(const Segment& segment, std::span<const BufferRef> places) const {
  BufferUses uses;
  uses.reserve(segment.bindings.size());
  for (const int binding : segment.bindings) uses.push_back({places[binding], plan_.bindings[binding].is_written});
  return uses;
}

/// Null while a kernel is being compiled, for which it sets `compile_`.
std::shared_ptr<Graph> Executor::make_graph(const Graphs& graphs, const Segment& segment,
                                            std::span<const BufferRef> places) {
  std::shared_ptr<Graph> graph;
  const auto capture = [&](CallContext& context) {
    context.passes = 0;
    std::vector<std::byte*> bases(places.size());
    for (std::size_t index = 0; index < segment.bindings.size(); ++index)
      bases[segment.bindings[index]] = context.at(index);
    GraphWork work;
    for (const PlannedLaunch& launch : std::span(plan_.launches).subspan(segment.first, segment.end - segment.first)) {
      GraphNode& node = work.nodes.emplace_back(GraphNode{{}, nullptr, launch.branch});
      for (const RecordedCommand& command : launch.commands) add_command(node, command, bases, context.backend);
      for (const int earlier : launch.waits) {
        if (std::cmp_greater_equal(earlier, segment.first))
          node.waits.push_back(earlier - static_cast<int>(segment.first));
      }
    }
    Algorithms& algorithms = context.backend.algorithms();
    if (&segment == &graphs.segments.front() && graphs.mailbox) {
      work.prologue = [&algorithms, &graphs, this] {
        algorithms.deliver(graphs.mailbox->delivery(arena_.start()));
        graphs.exchange.take_in(algorithms);
      };
    }
    if (&segment == &graphs.segments.back())
      work.epilogue = [&algorithms, &graphs] { graphs.exchange.give_out(algorithms); };
    graph = context.backend.make_graph(std::move(work));
  };
  try {
    submit(engine_, {uses_of(segment, places), LibraryCall{[] { return Work{"capture"}; }, capture}});
  } catch (const Retry& retry) {
    if (!retry.awaited()) throw;
    compile_ = retry.awaited();
  }
  return graph;
}

void Executor::run_one_by_one(std::size_t first, std::size_t end, std::span<const BufferRef> places,
                              std::span<const Element> parameters) const {
  const std::atomic<std::int32_t>* const cancel = caller().cancel;
  for (const PlannedLaunch& launch : std::span(plan_.launches).subspan(first, end - first)) {
    if (cancel != nullptr && *cancel != 0) throw Cancelled();
    for (const RecordedCommand& command : launch.commands) command.submit(engine_, places, parameters);
  }
}

void Executor::run_segments(const Graphs& graphs, std::span<const BufferRef> places,
                            std::span<const Element> parameters, const ErrorWatch& watch) const {
  const Exchange& exchange = graphs.exchange;
  const Message message = exchange.message(places, parameters, watch);
  const auto by_itself = [&](void (Exchange::*add_uses)(BufferUses&, std::span<const BufferRef>) const, auto passes) {
    BufferUses uses;
    (exchange.*add_uses)(uses, places);
    const auto issue = [&](CallContext& context) {
      context.passes = 0;
      passes(context.backend.algorithms());
    };
    submit(engine_, {std::move(uses), LibraryCall{[] { return Work{"exchange"}; }, issue}});
  };
  RecycledVector<BufferRef> bound(places.begin(), places.end());
  exchange.bind(bound);

  if (!message.empty() && (graphs.segments.empty() || !graphs.segments.front().graph)) {
    by_itself(&Exchange::add_inward_uses, [&](Algorithms& algorithms) {
      exchange.deliver(algorithms, message);
      exchange.take_in(algorithms);
    });
  }
  for (const Segment& segment : graphs.segments) {
    if (!segment.graph) {
      run_one_by_one(segment.first, segment.end, bound, parameters);
      continue;
    }
    BufferUses uses = uses_of(segment, bound);
    if (&segment == &graphs.segments.front()) exchange.add_inward_uses(uses, places);
    if (&segment == &graphs.segments.back()) exchange.add_outward_uses(uses, places);
    launch(graphs, segment, std::move(uses), message);
  }
  if (exchange.gives_out() && (graphs.segments.empty() || !graphs.segments.back().graph))
    by_itself(&Exchange::add_outward_uses, [&](Algorithms& algorithms) { exchange.give_out(algorithms); });
}

void Executor::launch(const Graphs& graphs, const Segment& segment, BufferUses uses, const Message& message) const {
  Mailbox* const mailbox = &segment == &graphs.segments.front() ? graphs.mailbox.get() : nullptr;
  if (mailbox != nullptr) uses.push_back(mailbox->use());
  const auto issue = [&](CallContext& context) {
    context.passes = static_cast<int>(segment.end - segment.first);
    if (mailbox == nullptr) return segment.graph->launch();
    mailbox->post(message, [&segment] { segment.graph->launch(); });
  };
  submit(engine_, {std::move(uses), LibraryCall{[] { return Work{"graph"}; }, std::ref(issue)}});
}

}  // namespace curium::detail
