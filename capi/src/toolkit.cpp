#include "curium/toolkit.hpp"

#include <new>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_toolkit_library(const char* soname, char** path, curium_call* call) {
  return give(path, call, [&] {
    char* const copy = copy_string(load_toolkit_library(&pointee(soname, "soname")));
    if (copy == nullptr) throw std::bad_alloc();
    return copy;
  });
}
