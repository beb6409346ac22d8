// Windows that slide over up to three axes: what pooling and convolution do at one point.
#pragma once

#include "scalar/elements.hpp"

// NOLINTBEGIN(*-avoid-c-arrays): NVRTC has no std::array
namespace curium::scalar {

/// Tap `t` of window `w` lies at `w * stride + t * dilation - padding`, which may be outside the image.
struct WindowAxis {
  i32 length = 1;  ///< of the image
  i32 windows = 1;
  i32 taps = 1;
  i32 stride = 1;
  i32 padding = 0;
  i32 dilation = 1;

  friend bool operator==(const WindowAxis&, const WindowAxis&) = default;
};

/// What is taken from each window. Each but the last is linear, and has an adjoint that goes back to the image.
enum class WindowMode : u8 {
  Columns,  ///< every tap, along one more axis before the channels
  Sums,     ///< taken, they are divided by `headroom_for` the taps
  Choices,  ///< the one tap that `choices` names
  Maxima,   ///< the first greatest, whose tap goes to `choices` if that is set
};

/// A power of two, over which no sum of so many finite numbers overflows.
constexpr i64 headroom_for(i64 taps) {
  i64 power = 1;
  while (power < taps) power *= 2;
  return power;
}

/// The image and the windows' values are dense, with the batch first and the channels last.
struct WindowPass {
  static constexpr int rank = 3;

  const void* source;
  void* results;
  i32* choices;
  i64 batch;
  i64 channels;
  WindowAxis axes[rank];

  i64 image_points() const { return batch * axes[0].length * axes[1].length * axes[2].length; }
  i64 window_count() const { return batch * axes[0].windows * axes[1].windows * axes[2].windows; }
  i64 taps() const { return i64{axes[0].taps} * axes[1].taps * axes[2].taps; }
};

/// Neighbouring channels, which a GPU moves with one instruction.
template <class T, int Width>
#ifdef __CUDACC_RTC__
struct alignas(sizeof(T) * Width < 16 ? sizeof(T) * Width : 16) Channels {
#else
struct Channels {
#endif
  T values[Width];
};

/// Takes the last coordinate off a row-major number.
inline i32 split_off(i64& number, i64 length) {
  if (length == 1) return 0;
  const i64 rest = number / length;
  const auto last = static_cast<i32>(number - rest * length);
  number = rest;
  return last;
}

/// Calls `visit(tap, point)` for each tap of a window. `point` counts through the image, and is -1 in the padding.
template <class Visit>
void each_tap(const WindowPass& pass, i64 window, Visit visit) {
  const auto& [x, y, z] = pass.axes;
  const i32 k0 = split_off(window, z.windows) * z.stride - z.padding;
  const i32 j0 = split_off(window, y.windows) * y.stride - y.padding;
  const i32 i0 = split_off(window, x.windows) * x.stride - x.padding;
  i32 tap = 0;
  for (i32 a = 0, i = i0; a < x.taps; ++a, i += x.dilation) {
    for (i32 b = 0, j = j0; b < y.taps; ++b, j += y.dilation) {
      const bool is_row_inside = i >= 0 && i < x.length && j >= 0 && j < y.length;
      const i64 row = ((window * x.length + i) * y.length + j) * z.length;
      for (i32 c = 0, k = k0; c < z.taps; ++c, k += z.dilation)
        visit(tap++, is_row_inside && k >= 0 && k < z.length ? row + k : -1);
    }
  }
}

/// Calls `visit(tap, window)` for each window of one axis that has a tap at that place.
template <class Visit>
void each_cover(const WindowAxis& axis, i32 place, Visit visit) {
  if (axis.windows == 1 && axis.taps == 1 && axis.padding == 0) {
    if (place == 0) visit(0, 0);
    return;
  }
  const i32 reach = place + axis.padding;
  if (reach < 0) return;
  const i32 last = reach / axis.stride < axis.windows ? reach / axis.stride : axis.windows - 1;
  const i32 extent = (axis.taps - 1) * axis.dilation;
  for (i32 window = last, gap = reach - last * axis.stride; window >= 0 && gap <= extent;
       --window, gap += axis.stride) {
    if (axis.dilation == 1) {
      visit(gap, window);
    } else if (gap % axis.dilation == 0) {
      visit(gap / axis.dilation, window);
    }
  }
}

template <class T, int Width>
Channels<T, Width> rounded_channels(const Widened<T> (&values)[Width]) {
  Channels<T, Width> rounded;
  for (int i = 0; i < Width; ++i) rounded.values[i] = convert<T>(values[i]);
  return rounded;
}

/// Brings one tap's value into one channel of a window.
template <WindowMode Mode, class Value>
void take_tap(Value& held, i32& chosen, Value value, i32 tap) {
  if constexpr (Mode == WindowMode::Sums) held += value;
  if constexpr (Mode == WindowMode::Choices) held = chosen == tap ? value : held;
  if constexpr (Mode == WindowMode::Maxima) {
    const bool wins = value > held || value != value || chosen < 0;
    held = wins ? value : held;
    chosen = wins ? tap : chosen;
  }
}

/// Computes `Width` channels of one window, the `number`th such group of the pass.
template <WindowMode Mode, class T, int Width>
void take_window(const WindowPass& pass, i64 number) {
  using Group = Channels<T, Width>;
  auto* const results = static_cast<Group*>(pass.results);
  auto* const choices = reinterpret_cast<Channels<i32, Width>*>(pass.choices);
  const i64 groups = pass.channels / Width;
  i64 window = number;
  const i32 group = split_off(window, groups);

  Widened<T> values[Width] = {};
  Channels<i32, Width> chosen;
  for (i32& tap : chosen.values) tap = -1;
  if constexpr (Mode == WindowMode::Choices) chosen = choices[number];
  if constexpr (Mode == WindowMode::Maxima) {
    for (auto& value : values) value = -infinity<Widened<T>>();
  }

  // Terms that are scaled first cannot overflow, but tiny ones lose bits, so they only stand in.
  const Widened<T> share = Mode == WindowMode::Sums ? Widened<T>{1} / headroom_for(pass.taps()) : 0;
  Widened<T> scaled[Width] = {};

  each_tap(pass, window, [&](i32 tap, i64 point) {
    if (point < 0 && Mode != WindowMode::Columns) return;
    const Group found = point < 0 ? Group{} : static_cast<const Group*>(pass.source)[point * groups + group];
    if constexpr (Mode == WindowMode::Columns) results[(window * pass.taps() + tap) * groups + group] = found;
    for (int i = 0; i < Width; ++i) take_tap<Mode>(values[i], chosen.values[i], widen(found.values[i]), tap);
    for (int i = 0; Mode == WindowMode::Sums && i < Width; ++i) scaled[i] += widen(found.values[i]) * share;
  });

  for (int i = 0; Mode == WindowMode::Sums && i < Width; ++i)
    values[i] = ::fabs(values[i]) < infinity<Widened<T>>() ? values[i] * share : scaled[i];
  if constexpr (Mode != WindowMode::Columns) results[number] = rounded_channels<T>(values);
  if (Mode == WindowMode::Maxima && choices != nullptr) choices[number] = chosen;
}

/// The adjoint, for `Width` channels of one point of the image. Gathering needs no atomics, so its sums repeat.
template <WindowMode Mode, class T, int Width>
void spread_windows(const WindowPass& pass, i64 number) {
  using Group = Channels<T, Width>;
  const WindowAxis& x = pass.axes[0];
  const WindowAxis& y = pass.axes[1];
  const WindowAxis& z = pass.axes[2];
  const i64 groups = pass.channels / Width;
  i64 image = number;
  const i32 group = split_off(image, groups);
  const i32 k = split_off(image, z.length);
  const i32 j = split_off(image, y.length);
  const i32 i = split_off(image, x.length);

  Widened<T> sums[Width] = {};
  const auto add = [&](i32 tap, i64 window) {
    const i64 place = (Mode == WindowMode::Columns ? window * pass.taps() + tap : window) * groups + group;
    const Group found = static_cast<const Group*>(pass.source)[place];
    if constexpr (Mode == WindowMode::Choices) {
      const auto chosen = reinterpret_cast<const Channels<i32, Width>*>(pass.choices)[place];
      for (int c = 0; c < Width; ++c) sums[c] += chosen.values[c] == tap ? widen(found.values[c]) : 0;
    } else {
      for (int c = 0; c < Width; ++c) sums[c] += widen(found.values[c]);
    }
  };
  each_cover(x, i, [&](i32 a, i32 u) {
    each_cover(y, j, [&](i32 b, i32 v) {
      each_cover(z, k, [&](i32 c, i32 w) {
        add((a * y.taps + b) * z.taps + c, ((image * x.windows + u) * y.windows + v) * z.windows + w);
      });
    });
  });
  static_cast<Group*>(pass.results)[number] = rounded_channels<T>(sums);
}

}  // namespace curium::scalar
// NOLINTEND(*-avoid-c-arrays)
