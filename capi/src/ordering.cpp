// Ordering and running totals.

#include "curium/selection.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_nonzero(curium_array array, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return nonzero(array_at(array)); });
}
