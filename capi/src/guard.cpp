#include "guard.hpp"

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <new>

#include "curium/error.hpp"
#include "curium/stats.hpp"

namespace curium::capi {
namespace {

Cooperation cooperation_of(const curium_call* call) {
  if (call == nullptr) return {};
  return {enum_of<Cooperation::Garbage>(call->garbage, CURIUM_GARBAGE_FULLY_COLLECTED + 1, "garbage state"),
          call->nonblocking == 0, call->waits_outside != 0 && call->awaited != nullptr,
          reinterpret_cast<const std::atomic<std::int32_t>*>(call->cancel)};
}

void hand_over_awaited(const Retry& retry, const curium_call* call) noexcept {
  const std::optional<Event>& event = retry.awaited();
  try {
    if (event && call != nullptr && call->awaited != nullptr) *call->awaited = HandleRoom().make(*event);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the repeated call does the waiting
  }
}

}  // namespace

char* copy_string(std::string_view text) {
  char* const copy = strndup(text.data(), text.size());
  if (copy == nullptr) throw std::bad_alloc();
  return copy;
}

CallScope::CallScope(curium_call* call) : cooperation_(cooperation_of(call)) {
  if (call == nullptr) return;
  if (call->stream != 0) stream_.emplace(stream_at(call->stream));
  if (call->trace != 0) trace_.emplace(trace_at(call->trace));
  if (call->origin > 0) {
    origin_.emplace(call->origin);
    return;
  }
  if (!profile_is_active() || call->trace != 0) return;
  static std::atomic<std::int64_t> last_origin = CURIUM_ORIGIN_ON_DEMAND;
  if (call->origin < 0) origin_to_report_ = &call->origin;
  origin_.emplace(origin_to_report_ != nullptr ? --last_origin : call->origin);
}

curium_status status_of_current_exception(curium_call* call) noexcept {
  const auto failure = [call](curium_status status, const char* message) {
    if (call != nullptr) call->message = strndup(message, std::strlen(message));  // null if there is no memory
    return status;
  };
  try {
    throw;
  } catch (const Retry& retry) {
    hand_over_awaited(retry, call);
    if (retry.after() == Retry::After::AllowingCancel) return CURIUM_RETRY_CANCELLABLE;
    return retry.after() == Retry::After::Collecting ? CURIUM_RETRY_COLLECT : CURIUM_RETRY_BLOCKING;
  } catch (const Cancelled&) {
    return CURIUM_CANCELLED;
  } catch (const Error& error) {
    return failure(static_cast<curium_status>(error.kind()), error.what());
  } catch (const BadHandle& error) {
    return failure(CURIUM_ERROR_HANDLE, error.what());
  } catch (const std::bad_alloc&) {
    std::array<char, 96> message{};  // the heap may have no room for it
    std::snprintf(message.data(), message.size(), "out of host memory, with %" PRId64 " bytes in arrays",
                  stats().live_bytes);
    return failure(CURIUM_ERROR_OUT_OF_MEMORY, message.data());
  } catch (const std::exception& error) {
    return failure(CURIUM_ERROR_INTERNAL, error.what());
  } catch (...) {
    return failure(CURIUM_ERROR_INTERNAL, "an unknown exception");
  }
}

}  // namespace curium::capi
