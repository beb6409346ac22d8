// Compiles a loop once for each instruction set, and picks one at run time.
#pragma once

namespace curium::detail::cpu {

template <auto Function>
struct Vectorized;

/// `flatten` inlines all that the loop calls, so no wide instruction leaks into a shared function.
template <class... Parameters, void (*Function)(Parameters...)>
struct Vectorized<Function> {
  [[gnu::flatten]] static void baseline(Parameters... arguments) { Function(arguments...); }

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,f16c")]] static void avx2(Parameters... arguments) { Function(arguments...); }

  static auto best() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("f16c") ? avx2 : baseline; }
#else
  static auto best() { return baseline; }
#endif
};

}  // namespace curium::detail::cpu
