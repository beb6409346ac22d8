// Gives the host compiler the maths functions that NVRTC has built in: global, and overloaded for float.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): it is the one that declares global overloads

inline float exp10(float x) { return exp10f(x); }
