// The functions that exchange elements with other programs and machines.

#include "curium/bytes.hpp"
#include "curium/npy.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_array_swap_bytes(curium_array array, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return swap_bytes(array_at(array)); });
}

curium_status curium_array_load(const char* path, curium_device device, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return load(&pointee(path, "path"), device_from(device)); });
}

curium_status curium_array_save(curium_array array, const char* path, curium_call* call) {
  return guard(call, [&] { save(array_at(array), &pointee(path, "path")); });
}
