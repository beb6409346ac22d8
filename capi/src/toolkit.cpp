#include "curium/toolkit.hpp"

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_toolkit_library(const char* soname, char** path, curium_call* call) {
  return give(path, call, [&] { return copy_string(load_toolkit_library(&pointee(soname, "soname"))); });
}

curium_status curium_cache_folder(const char* name, char** path, curium_call* call) {
  return give(path, call, [&] { return copy_string(cache_folder(&pointee(name, "name"))); });
}
