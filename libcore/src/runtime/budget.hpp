#pragma once

#include <cstdint>

#include "curium/device.hpp"
#include "device/capabilities.hpp"
#include "runtime/collection_marks.hpp"

namespace curium::detail {

/// Counts one device's bytes, and decides when the caller should look for garbage.
class Budget {
 public:
  /// CURIUM_MEMORY_LIMIT, if set, lowers the capacity.
  Budget(Device device, const Capabilities& capabilities, std::int64_t capacity);

  std::int64_t capacity() const { return capacity_; }

  bool has_room_for(std::int64_t bytes) const { return all_.live() + bytes <= capacity_; }

  /// Throws Retry or OutOfMemoryError unless `bytes` more may be allocated now.
  void admit(std::int64_t bytes);

  /// For an allocation that there is no room for: throws Retry if collecting could make some.
  [[noreturn]] void refuse(std::int64_t bytes) const;

  /// Precedes a wait for a GPU. If a collection is nearly due, throws Retry, so that it runs meanwhile.
  void before_waiting();

  void add(std::int64_t bytes);
  void remove(std::int64_t bytes);

  /// Other code's memory counts against no limit, but prompts collections as the device's own does.
  void admit_foreign(std::int64_t bytes);
  CollectionMarks& foreign() { return foreign_; }

  bool is_half_full() const { return all_.live() > capacity_ / 2; }

  /// Whether the live bytes have passed the mark for a full collection since `accept_growth`.
  bool has_grown() const { return all_.has_grown() || small_.has_grown(); }
  void accept_growth() {
    all_.accept_growth();
    small_.accept_growth();
  }

 private:
  std::int64_t bytes_if_small(std::int64_t bytes) const;

  Device device_;
  Capabilities capabilities_;
  std::int64_t capacity_;
  bool limited_;
  bool is_nearly_due_ = false;  ///< another allocation like the last would ask for a collection
  CollectionMarks all_;
  CollectionMarks small_;  ///< of the buffers in the host's heap
  CollectionMarks foreign_;
};

}  // namespace curium::detail
