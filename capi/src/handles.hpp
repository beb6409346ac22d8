#pragma once

#include <any>
#include <span>
#include <stdexcept>
#include <variant>

#include "curium.h"
#include "curium/array.hpp"
#include "curium/compile.hpp"
#include "curium/scalar_kernel.hpp"
#include "curium/stream.hpp"

namespace curium::capi {

class BadHandle : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A value whose copies share one object. Arrays are by far the most, so they are held without an allocation.
using Object = std::variant<Array, std::any>;

/// A handle is a slot's index and generation, so one that was released never names a later object.
void release_handle(curium_handle handle);
/// Throws for the last bad one, after it has released the others.
void release_handles(std::span<const curium_handle> handles);

/// Room for so many handles. It is taken before a call's work, so that nothing can fail once that has had its effect.
class HandleRoom {
 public:
  explicit HandleRoom(std::size_t count = 1);
  ~HandleRoom();
  HandleRoom(const HandleRoom&) = delete;
  HandleRoom& operator=(const HandleRoom&) = delete;

  curium_handle make(Object object) noexcept;

 private:
  std::size_t left_;
};

/// Makes all of them or none. They name nothing until they are filled.
void reserve_handles(std::span<curium_handle> handles);
void fill_handle(curium_handle reserved, Array array);

/// Gives a copy, which a release on another thread does not disturb.
Object object_at(curium_handle handle);
[[noreturn]] void reject_handle(curium_handle handle, const char* kind_name);

Array array_at(curium_handle handle);

/// For every other kind. `kind_name` completes "handle 7 is not ...".
template <class Kind>
Kind object_at(curium_handle handle, const char* kind_name) {
  const Object object = object_at(handle);
  if (const Kind* found = std::any_cast<Kind>(std::get_if<std::any>(&object))) return *found;
  reject_handle(handle, kind_name);
}

inline Trace trace_at(curium_handle handle) { return object_at<Trace>(handle, "a trace"); }
inline ScalarKernel scalar_kernel_at(curium_handle handle) {
  return object_at<ScalarKernel>(handle, "a scalar kernel");
}
inline Stream stream_at(curium_handle handle) { return object_at<Stream>(handle, "a stream"); }

}  // namespace curium::capi
