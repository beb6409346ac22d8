// The boundary: no exception crosses it.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "arguments.hpp"
#include "curium.h"
#include "curium/cooperation.hpp"
#include "curium/origin.hpp"
#include "curium/stream.hpp"
#include "handles.hpp"

namespace curium::capi {

/// A string for curium_string_free.
char* copy_string(std::string_view text);

/// Applies what a curium_call asks for to this thread, for its lifetime.
class CallScope {
 public:
  explicit CallScope(curium_call* call);
  ~CallScope() {
    if (must_report_origin()) *origin_to_report_ = origin_->origin();  // NOLINT(bugprone-unchecked-optional-access)
  }
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;

  curium_status success() const { return must_report_origin() ? CURIUM_OK_RECORDED : CURIUM_OK; }

 private:
  bool must_report_origin() const { return origin_to_report_ != nullptr && origin_ && origin_->was_used(); }

  CooperationGuard cooperation_;
  std::optional<StreamGuard> stream_;
  std::optional<TraceGuard> trace_;
  std::optional<OriginGuard> origin_;
  std::int64_t* origin_to_report_ = nullptr;
};

/// The status of the exception being handled. It sets the call's message.
curium_status status_of_current_exception(curium_call* call) noexcept;

template <class Body>
curium_status guard(curium_call* call, Body body) noexcept {
  try {
    const CallScope scope(call);
    body();
    return scope.success();
  } catch (...) {
    return status_of_current_exception(call);
  }
}

/// Guards a body whose value is the call's one result.
template <class Result, class Body>
curium_status give(Result* result, curium_call* call, Body body) noexcept {
  return guard(call, [&] {
    Result& destination = pointee(result, "result");
    destination = body();
  });
}

/// Guards a body that makes an object for the caller to own.
template <class Body>
curium_status give_handle(curium_handle* result, curium_call* call, Body body) noexcept {
  return give(result, call, [&] {
    HandleRoom room;
    return room.make(body());
  });
}

template <class... Arrays>
std::array<std::optional<Array>, sizeof...(Arrays)> several(const Arrays&... arrays) {
  return {arrays...};
}

/// Guards a body that makes `several` arrays. Any of `results` but the first may be null. An absent array gives 0.
template <std::size_t Count, class Body>
curium_status give_arrays(const std::array<curium_array*, Count>& results, curium_call* call, Body body) noexcept {
  return guard(call, [&] {
    pointee(results.front(), "result");
    HandleRoom room(Count);
    const std::array<std::optional<Array>, Count> arrays = body();
    for (std::size_t index = 0; index < Count; ++index) {
      const std::optional<Array>& array = arrays[index];
      if (results[index] != nullptr) *results[index] = array ? room.make(*array) : 0;
    }
  });
}

}  // namespace curium::capi
