#pragma once

#include <memory>
#include <utility>

#include "device/backend.hpp"
#include "device/stream.hpp"

namespace curium::detail {

/// Work that was started on one stream with no other in between. Another stream that needs its results waits for its
/// end, and so not for what that stream was given later.
struct Epoch {
  std::shared_ptr<BackendStream> stream;
  std::shared_ptr<const BackendEvent> end;  ///< null while it is the latest of its device
};

using EpochPtr = std::shared_ptr<const Epoch>;

/// Cuts a device's work into epochs. A program that keeps to one stream has just one, and records no event.
class Timeline {
 public:
  explicit Timeline(Backend& backend) : backend_(backend), default_stream_(backend.make_stream()) {
    begin(epoch_on(default_stream_));
  }

  /// This needs no lock.
  const std::shared_ptr<BackendStream>& default_stream() const { return default_stream_; }

  BackendStream& stream() const { return *now_->stream; }
  bool is_now(const EpochPtr& epoch) const { return epoch == now_; }
  EpochPtr now() const { return now_; }

  void switch_to(const std::shared_ptr<BackendStream>& stream) {
    if (stream != now_->stream) cut(stream);
  }

  /// Ends the epoch here.
  void cut() { cut(now_->stream); }

  /// As BackendStream::copy. The copy ends its epoch, so that whatever needs it waits for nothing later.
  void copy(std::byte* destination, const std::byte* source, std::int64_t bytes) {
    std::shared_ptr<Epoch> next = epoch_on(now_->stream);
    now_->end = stream().copy(destination, source, bytes);
    begin(std::move(next));
  }

 private:
  static std::shared_ptr<Epoch> epoch_on(const std::shared_ptr<BackendStream>& stream) {
    return std::make_shared<Epoch>(Epoch{stream, nullptr});
  }

  void cut(const std::shared_ptr<BackendStream>& next_stream) {
    std::shared_ptr<Epoch> next = epoch_on(next_stream);
    now_->end = stream().record_event(BackendStream::Timing::Off);
    begin(std::move(next));
  }

  void begin(std::shared_ptr<Epoch> epoch) {
    now_ = std::move(epoch);
    backend_.use(*now_->stream);
  }

  Backend& backend_;
  std::shared_ptr<BackendStream> default_stream_;
  std::shared_ptr<Epoch> now_;
};

}  // namespace curium::detail
