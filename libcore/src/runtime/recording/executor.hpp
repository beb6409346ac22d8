#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "curium/stream.hpp"
#include "runtime/recording/error_flags.hpp"
#include "runtime/recording/exchange.hpp"
#include "runtime/recording/execution_plan.hpp"
#include "runtime/recording/mailbox.hpp"

namespace curium::detail {

/// Replays a plan: command by command, or where the back end has graphs and their kernels are ready, as those.
/// It needs the engine's lock, and so does its destructor.
class Executor {
 public:
  Executor(Engine& engine, ExecutionPlan plan);

  const ExecutionPlan& plan() const { return plan_; }
  /// How long the host took over the last run.
  std::chrono::duration<double> last_duration() const { return last_duration_; }

  /// Does whatever may throw Retry for a run. `places` has one for each binding, of which it sets the first.
  void prepare(std::span<BufferRef> places);
  /// `watch` is set if the plan has a status.
  void run(std::span<const BufferRef> places, std::span<const Element> parameters, const ErrorWatch& watch);

 private:
  /// What has been seen of a binding's address. A graph holds it for as long as it seldom changes.
  struct Address {
    const std::byte* last = nullptr;
    std::int64_t since_run = 0;
    bool is_moving = false;
    bool is_used = false;
  };

  /// Neighbouring launches that run as one graph, or if there is none, one by one.
  struct Segment {
    std::size_t first;
    std::size_t end;
    std::vector<int> bindings = {};
    std::shared_ptr<Graph> graph = nullptr;
  };

  /// The first segment's graph also takes a replay's message and arguments in, and the last one's gives its results
  /// out.
  struct Graphs {
    std::vector<Segment> segments;
    Exchange exchange;
    std::unique_ptr<Mailbox> mailbox = nullptr;  ///< if the first has a graph, and there is a message
  };

  void follow_addresses(std::span<const BufferRef> places);
  bool is_staged(std::size_t binding) const;
  bool is_capturable(const PlannedLaunch& launch) const;
  std::vector<Segment> segments() const;
  bool is_time_for_graphs() const;
  void try_to_make_graphs(std::span<const BufferRef> places);
  std::shared_ptr<Graph> make_graph(const Graphs& graphs, const Segment& segment, std::span<const BufferRef> places);
  BufferUses uses_of(const Segment& segment, std::span<const BufferRef> places) const;

  void run_one_by_one(std::size_t first, std::size_t end, std::span<const BufferRef> places,
                      std::span<const Element> parameters) const;
  void run_segments(const Graphs& graphs, std::span<const BufferRef> places, std::span<const Element> parameters,
                    const ErrorWatch& watch) const;
  void launch(const Graphs& graphs, const Segment& segment, BufferUses uses, const Message& message) const;

  Engine& engine_;
  ExecutionPlan plan_;
  Buffer arena_;
  std::vector<Address> addresses_;
  std::unique_ptr<Graphs> list_;  ///< one segment of all the launches, with no graph
  std::unique_ptr<Graphs> graphs_;
  std::optional<Event> compile_;  ///< that the graphs wait for
  int attempts_left_;
  std::int64_t runs_ = 0;
  std::chrono::duration<double> last_duration_{};
};

}  // namespace curium::detail
