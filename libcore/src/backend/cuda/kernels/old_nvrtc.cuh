// Comes before the source, for NVRTC before 12.4, which lacks these built-in functions.
#pragma once

template <class To, class From>
__forceinline__ To curium_bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// The type must have no comma.
#define __builtin_bit_cast(To, ...) curium_bit_cast<To>(__VA_ARGS__)

__forceinline__ int curium_dp4a(int a, int b, int sum) {
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

__forceinline__ unsigned curium_dp4a(unsigned a, unsigned b, unsigned sum) {
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

#define __dp4a curium_dp4a
