// The sine and cosine of a float, for a GPU. Each use of CUDA's own brings along the long code that reduces a huge
// angle, which the compiler must then work through, even where it goes on to drop it.
#pragma once

#include "scalar/elements.hpp"

namespace curium::scalar {

/// Below this, three floats hold enough of pi/2 to reduce an angle.
inline constexpr float large_angle = 105615;

/// Of `angle` and so many right angles together, within 1.6 ulps. The angle must not be large.
inline float turned_sine(float angle, u32 right_angles) {
  // A sum with this has no fraction, and its low bits count the right angles.
  constexpr float rounder = 0x1.8p23F;
  const float rounded = ::fma(angle, 0x1.45f306p-1F, rounder);
  const u32 quadrant = bits_of(rounded) + right_angles;
  const float count = rounded - rounder;
  const float x = ::fma(count, -0x1.84698ap-48F, ::fma(count, -0x1.4442dp-24F, ::fma(count, -0x1.921fb4p0F, angle)));

  // The polynomials have the least relative error from -0.8 to 0.8.
  const float square = x * x;
  const float cube = ::fma(square, x, 0.0F);  // never -0, so that the sine of -0 is
  const float sine = ::fma(::fma(::fma(-0x1.9914b8p-13F, square, 0x1.1106b8p-7F), square, -0x1.555544p-3F), cube, x);
  const float quartic = ::fma(::fma(0x1.999116p-16F, square, -0x1.6c0af4p-10F), square, 0x1.555548p-5F);
  const float cosine = ::fma(::fma(quartic, square, -0.5F), square, 1.0F);
  const float result = (quadrant & 1U) != 0 ? cosine : sine;
  return (quadrant & 2U) != 0 ? -result : result;
}

}  // namespace curium::scalar
