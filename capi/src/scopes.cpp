#include <optional>

#include "curium/scope.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Scope scope_at(curium_handle handle) { return object_at<Scope>(handle, "a scope"); }

}  // namespace

curium_status curium_scope_new(curium_scope* result, curium_call* call) {
  return give_handle(result, call, [] { return Scope(); });
}

curium_status curium_scope_add(curium_scope scope, curium_array array, curium_call* call) {
  return guard(call, [&] { scope_at(scope).add(array_at(array)); });
}

curium_status curium_scope_spare(curium_scope scope, curium_array array, curium_scope outer, curium_call* call) {
  return guard(call, [&] {
    const std::optional<Scope> heir = outer == 0 ? std::nullopt : std::optional(scope_at(outer));
    scope_at(scope).spare(array_at(array), heir ? &*heir : nullptr);
  });
}

curium_status curium_scope_free(curium_scope scope, curium_call* call) {
  return guard(call, [&] { scope_at(scope).free(); });
}

curium_status curium_array_keep(curium_array array, curium_call* call) {
  return guard(call, [&] { keep(array_at(array)); });
}
