#pragma once

#include <stdexcept>
#include <variant>

#include "curium.h"
#include "curium/array.hpp"
#include "curium/scope.hpp"

namespace curium::capi {

class BadHandle : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Object = std::variant<Array, Scope>;

/// A handle is a slot's index and generation, so one that was released never names a later object.
curium_handle make_handle(Object object);
void release_handle(curium_handle handle);

/// These return a reference of their own, which a release on another thread does not disturb.
Array array_at(curium_handle handle);
Scope scope_at(curium_handle handle);

}  // namespace curium::capi
