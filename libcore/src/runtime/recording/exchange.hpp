#pragma once

#include <span>
#include <vector>

#include "device/algorithms.hpp"
#include "runtime/command.hpp"
#include "runtime/recording/error_flags.hpp"
#include "runtime/recording/execution_plan.hpp"

namespace curium::detail {

/// What changes from one replay to the next: the parameters, where to report a failed check, and the address of each
/// staged binding.
using Message = RecycledVector<scalar::u64>;

/// Takes a replay's message and arguments into the memory that its commands are bound to, and its results out. The
/// passes for that find what changes in the message, so a graph can hold them.
class Exchange {
 public:
  /// `staged` lists the bindings that get a copy at a lasting address. The plan and the arena must outlive it.
  Exchange(Engine& engine, const ExecutionPlan& plan, BufferRef arena, std::span<const std::size_t> staged = {});

  static std::int64_t most_message_bytes(const ExecutionPlan& plan);
  std::int64_t message_words() const;
  Message message(std::span<const BufferRef> places, std::span<const Element> parameters,
                  const ErrorWatch& watch) const;

  /// Gives the staged bindings their lasting places.
  void bind(std::span<BufferRef> places) const;

  bool gives_out() const;

  /// What a command that takes in must name, and one that gives out.
  void add_inward_uses(BufferUses& uses, std::span<const BufferRef> places) const;
  void add_outward_uses(BufferUses& uses, std::span<const BufferRef> places) const;

  // These start the passes, inside such a command.
  void deliver(Algorithms& algorithms, const Message& message) const;
  void take_in(Algorithms& algorithms) const;
  void give_out(Algorithms& algorithms) const;

 private:
  struct Staged {
    std::size_t binding;
    std::int64_t offset;
  };

  bool is_moved(const Staged& staged, bool is_outward) const;
  void add_uses(BufferUses& uses, std::span<const BufferRef> places, bool is_outward) const;
  void move(Algorithms& algorithms, ExchangePass pass) const;

  const ExecutionPlan& plan_;
  BufferRef arena_;
  std::vector<Staged> staged_;
  Buffer staging_;
};

}  // namespace curium::detail
