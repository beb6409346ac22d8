#pragma once

#include <dlfcn.h>

#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "curium/error.hpp"
#include "support/message.hpp"

namespace curium::detail {

/// A library opened at run time. It stays loaded, since its functions may be called during exit.
class SharedLibrary {
 public:
  /// `name` is a path, or a soname for the system loader to look up.
  static std::optional<SharedLibrary> open(std::string name) {
    void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) return std::nullopt;
    return SharedLibrary(std::move(name), handle);
  }

  bool has(const char* symbol) const { return dlsym(handle_, symbol) != nullptr; }

  template <class Function>
  Function* find(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) fail<DeviceError>("{} has no function {}; install a newer one", name_, symbol);
    return reinterpret_cast<Function*>(address);
  }

 private:
  SharedLibrary(std::string name, void* handle) : name_(std::move(name)), handle_(handle) {}

  std::string name_;
  void* handle_;
};

}  // namespace curium::detail

#define CURIUM_TEXT_OF(tokens) #tokens

/// Declares a member that points at the function of that name in a preceding member, `library`.
/// A header's version macros apply to the member and to the symbol alike.
#define CURIUM_IMPORT(function) \
  decltype(&::function) function = library.find<decltype(::function)>(CURIUM_TEXT_OF(function))

/// Likewise, but null if the library is older than the function.
#define CURIUM_IMPORT_IF_PRESENT(function) \
  decltype(&::function) function =         \
      library.has(CURIUM_TEXT_OF(function)) ? library.find<decltype(::function)>(CURIUM_TEXT_OF(function)) : nullptr

/// As CURIUM_IMPORT, for a function whose header the build does not have. Its type follows its name.
#define CURIUM_DECLARE(function, ...) \
  std::add_pointer_t<__VA_ARGS__> function = library.template find<__VA_ARGS__>(#function)
