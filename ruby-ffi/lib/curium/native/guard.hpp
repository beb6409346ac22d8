// Compiled after a user's file. It lists the file's functions with their real types, each behind a guard, because an
// exception that reached Ruby would end the process.
#pragma once

#include <complex>
#include <cstdio>
#include <exception>
#include <type_traits>

namespace curium_native {

constexpr int message_bytes = 1024;

/// As Native::Parameter reads it.
struct Type {
  char kind;  ///< signed, unsigned, float, complex, bool, void or other; 0 ends a list
  char bytes;
  bool is_pointer;
  bool is_const;  ///< of what a pointer points to
};

template <class T, class = void>
constexpr bool is_complex = false;
template <class T>
constexpr bool is_complex<T, std::void_t<decltype(T().imag())>> = true;

template <class T>
constexpr Type element_type() {
  if constexpr (std::is_enum_v<T>) {
    return element_type<std::underlying_type_t<T>>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    const char kind = std::is_same_v<T, bool>       ? 'b'
                      : std::is_floating_point_v<T> ? 'f'
                      : std::is_signed_v<T>         ? 's'
                                                    : 'u';
    return {kind, sizeof(T), false, false};
  } else if constexpr (is_complex<T>) {
    return {'c', sizeof(T), false, false};
  } else {
    return {std::is_void_v<T> ? 'v' : 'o', 0, false, false};
  }
}

template <class T>
constexpr Type type_of() {
  using Element = std::remove_pointer_t<T>;
  const Type element = element_type<std::remove_cv_t<Element>>();
  return {element.kind, element.bytes, std::is_pointer_v<T>, std::is_const_v<Element>};
}

/// Selects the GPU for a call, and reports a launch that failed, which would otherwise pass in silence.
struct OnDevice {
#ifdef __CUDACC__
  OnDevice(int device, char* text) : message(text) { cudaSetDevice(device); }

  ~OnDevice() {
    const cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess)
      std::snprintf(message, message_bytes, "%s (%s)", cudaGetErrorString(error), cudaGetErrorName(error));
  }

  char* message;
#else
  OnDevice(int /*device*/, char* /*text*/) {}
#endif
};

template <auto Function, class Result, class... Parameters>
Result guarded(int device, char* message, Parameters... arguments) noexcept {
  try {
    const OnDevice selected(device, message);
    return Function(arguments...);
  } catch (const std::exception& error) {
    std::snprintf(message, message_bytes, "it threw \"%s\"", error.what());
  } catch (...) {
    std::snprintf(message, message_bytes, "it threw an exception");
  }
  return Result();
}

struct Entry {
  void* function;
  const Type* types;  ///< the result's, and then the parameters'
};

template <auto Function, class Result, class... Parameters>
Entry entry(Result (* /*function*/)(Parameters...)) {
  static constexpr Type types[] = {type_of<Result>(), type_of<Parameters>()..., {}};
  return {reinterpret_cast<void*>(&guarded<Function, Result, Parameters...>), types};
}

}  // namespace curium_native
