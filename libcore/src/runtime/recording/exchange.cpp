#include "runtime/recording/exchange.hpp"

#include <algorithm>

#include "runtime/allocation.hpp"
#include "support/integers.hpp"

namespace curium::detail {

namespace {

constexpr std::int64_t word_bytes = sizeof(scalar::u64);

std::int64_t report_offset(const ExecutionPlan& plan) {
  return static_cast<std::int64_t>(plan.parameter_count * sizeof(Element));
}

std::int64_t address_offset(const ExecutionPlan& plan, std::size_t staged) {
  const std::size_t report_bytes = plan.status ? sizeof(ExchangePass::Report) : 0;
  return report_offset(plan) + static_cast<std::int64_t>(report_bytes + (staged * word_bytes));
}

}  // namespace

Exchange::Exchange(Engine& engine, const ExecutionPlan& plan, BufferRef arena, std::span<const std::size_t> staged)
    : plan_(plan), arena_(arena) {
  constexpr std::int64_t alignment = 256;
  std::int64_t bytes = 0;
  for (const std::size_t binding : staged) {
    staged_.push_back({binding, bytes});
    bytes += round_up(plan.bindings[binding].bytes, alignment);
  }
  staging_ = Buffer(engine, bytes);
}

std::int64_t Exchange::most_message_bytes(const ExecutionPlan& plan) {
  const auto may_be_staged = [](const Binding& binding) { return binding.bytes < least_unstaged_bytes; };
  return address_offset(plan, std::ranges::count_if(std::span(plan.bindings).subspan(1), may_be_staged));
}

std::int64_t Exchange::message_words() const { return address_offset(plan_, staged_.size()) / word_bytes; }

Message Exchange::message(std::span<const BufferRef> places, std::span<const Element> parameters,
                          const ErrorWatch& watch) const {
  Message words(message_words());
  auto next = std::ranges::copy(std::as_bytes(parameters), std::as_writable_bytes(std::span(words)).begin()).out;
  const auto add = [&next](const auto& part) {
    next = std::ranges::copy(std::as_bytes(std::span(&part, 1)), next).out;
  };
  if (plan_.status) add(ExchangePass::Report{watch.flag, watch.replay});
  for (const Staged& staged : staged_) add(unordered_address<std::byte>(places[staged.binding]));
  return words;
}

void Exchange::bind(std::span<BufferRef> places) const {
  for (const auto& [binding, offset] : staged_) places[binding] = staging_.start() + offset;
}

bool Exchange::is_moved(const Staged& staged, bool is_outward) const {
  const Binding& binding = plan_.bindings[staged.binding];
  return is_outward ? binding.is_written : binding.kind != Binding::Kind::Result;
}

bool Exchange::gives_out() const {
  return plan_.status || std::ranges::any_of(staged_, [&](const Staged& staged) { return is_moved(staged, true); });
}

void Exchange::add_uses(BufferUses& uses, std::span<const BufferRef> places, bool is_outward) const {
  uses.push_back(writes(arena_));
  uses.push_back({staging_.start(), !is_outward});
  for (const Staged& staged : staged_) {
    if (is_moved(staged, is_outward)) uses.push_back({places[staged.binding], is_outward});
  }
}

void Exchange::add_inward_uses(BufferUses& uses, std::span<const BufferRef> places) const {
  add_uses(uses, places, /*is_outward=*/false);
}

void Exchange::add_outward_uses(BufferUses& uses, std::span<const BufferRef> places) const {
  add_uses(uses, places, /*is_outward=*/true);
}

void Exchange::deliver(Algorithms& algorithms, const Message& message) const {
  for (std::int64_t first = 0; first < std::ssize(message); first += DeliveryPass::max_words) {
    DeliveryPass pass{unordered_address<scalar::u64>(arena_) + first,
                      std::min<std::int64_t>(std::ssize(message) - first, DeliveryPass::max_words)};
    std::copy_n(message.begin() + first, pass.count, std::begin(pass.words));
    algorithms.deliver(pass);
  }
}

void Exchange::take_in(Algorithms& algorithms) const { move(algorithms, {}); }

void Exchange::give_out(Algorithms& algorithms) const {
  ExchangePass pass{.is_outward = true};
  if (plan_.status) {
    pass.report = unordered_address<ExchangePass::Report>(arena_ + report_offset(plan_));
    pass.failure = unordered_address<scalar::i64>(arena_ + plan_.status->failure);
    pass.offender = unordered_address<scalar::i64>(arena_ + plan_.status->offender);
  }
  move(algorithms, pass);
}

void Exchange::move(Algorithms& algorithms, ExchangePass pass) const {
  for (std::size_t index = 0; index < staged_.size(); ++index) {
    const Staged& staged = staged_[index];
    if (!is_moved(staged, pass.is_outward)) continue;
    if (pass.move_count == ExchangePass::max_moves)
      algorithms.exchange(std::exchange(pass, {.is_outward = pass.is_outward}));
    std::span(pass.moves)[pass.move_count++] = {unordered_address<std::byte>(staging_.start() + staged.offset),
                                                unordered_address<void*>(arena_ + address_offset(plan_, index)),
                                                plan_.bindings[staged.binding].bytes};
  }
  if (pass.move_count > 0 || pass.report != nullptr) algorithms.exchange(pass);
}

}  // namespace curium::detail
