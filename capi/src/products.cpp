#include "curium/dot.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_dot(curium_array a, curium_array b, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return dot(array_at(a), array_at(b)); });
}
