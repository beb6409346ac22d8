#pragma once

#include <cstdint>
#include <string_view>

#include "curium/device.hpp"

namespace curium::detail {

/// Counts one device's bytes, and decides when the caller should look for garbage.
///
/// Two marks follow the live data at a distance that grows with it. An allocation past the first asks
/// for a minor collection. If the bytes that survive it are past the second, it asks for a full one.
class Budget {
 public:
  /// CURIUM_MEMORY_LIMIT, if set, lowers the capacity.
  Budget(Device device, std::int64_t capacity);

  std::int64_t capacity() const { return capacity_; }

  /// Throws Retry or OutOfMemoryError unless `bytes` more may be allocated now.
  void admit(std::int64_t bytes);

  /// For an allocation that there is no room for: throws Retry if collecting could make some.
  [[noreturn]] void refuse(std::int64_t bytes) const;

  /// Precedes a wait for a GPU. If a collection is nearly due, throws Retry, so that it runs meanwhile.
  void before_waiting();

  void add(std::int64_t bytes);
  void remove(std::int64_t bytes);

  bool is_half_full() const { return live_ > capacity_ / 2; }

  /// Whether the live bytes have passed the second mark since `accept_growth`.
  bool has_grown() const { return live_ > full_mark_; }
  void accept_growth() { full_mark_ = mark_above(live_); }

 private:
  std::int64_t mark_above(std::int64_t bytes) const;

  Device device_;
  std::int64_t capacity_;
  bool limited_ = false;
  bool is_nearly_due_ = false;  ///< another allocation like the last would pass the first mark
  std::int64_t live_ = 0;
  std::int64_t minor_mark_ = 0;
  std::int64_t full_mark_ = 0;
};

/// Reads a size such as "1073741824", "512M" or "1.5 GiB". The units are powers of 1024.
std::int64_t parse_memory_limit(std::string_view text);

}  // namespace curium::detail
