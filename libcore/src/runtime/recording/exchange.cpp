#include "runtime/recording/exchange.hpp"

#include <algorithm>
#include <cstring>
#include "device/algorithms.hpp"

namespace curium::detail {

void Exchange::copy(BufferRef destination, BufferRef source, std::int64_t bytes) {
  buffers_.push_back(writes(destination));
  buffers_.push_back(reads(source));
  lengths_.push_back(bytes);
}

void Exchange::report(const std::optional<ExecutionPlan::Status>& status, const AlarmWatch& watch) {
  status_ = status;
  watch_ = watch;
}

void Exchange::submit(Engine& engine) {
  if (lengths_.empty() && parameters_.empty() && !status_) return;
  detail::submit(engine, {std::move(buffers_), LibraryCall{[] { return Work{"exchange"}; },
                                                           [this](CallContext& context) { issue(context); }}});
}

void Exchange::issue(CallContext& context) const {
  context.passes = 0;
  std::span<const std::byte> words = std::as_bytes(parameters_);
  auto* destination = context.at<scalar::u64>(0);
  std::size_t copies = 0;
  for (bool is_last = false; !is_last;) {
    ExchangePass pass{};
    for (ExchangePass::Move& move : std::span(pass.moves).first(std::min(lengths_.size() - copies, std::size(pass.moves)))) {
      move = {context.at((2 * copies) + 1), context.at((2 * copies) + 2), lengths_[copies]};
      ++copies;
      ++pass.move_count;
    }
    const std::size_t bytes = std::min(words.size(), sizeof pass.words);
    std::ranges::copy(words.first(bytes), std::as_writable_bytes(std::span(pass.words)).begin());
    words = words.subspan(bytes);
    pass.word_count = static_cast<int>(bytes / sizeof(scalar::u64));
    pass.word_destination = std::exchange(destination, destination + pass.word_count);

    is_last = copies == lengths_.size() && words.empty();
    if (is_last && status_) {
      pass.alarm = watch_.alarm;
      pass.failure = reinterpret_cast<const scalar::i64*>(context.at(0) + status_->failure);
      pass.offender = reinterpret_cast<const scalar::i64*>(context.at(0) + status_->offender);
      pass.replay = watch_.replay;
    }
    context.backend.algorithms().exchange(pass);
  }
}

}  // namespace curium::detail
