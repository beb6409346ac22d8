// What pooling and convolution share.
#pragma once

#include <array>
#include <optional>

#include "curium/array.hpp"
#include "device/networks.hpp"
#include "support/digest.hpp"

namespace curium::detail {

using WindowAxes = std::array<WindowAxis, WindowPass::rank>;

/// The settings of one axis, as a caller gives them.
struct WindowSettings {
  std::int64_t length;
  std::int64_t taps;
  std::int64_t stride;
  std::int64_t padding;
  std::int64_t dilation;

  std::int64_t extent() const { return (taps - 1) * dilation + 1; }

  /// Throws unless there is a window, and all of the positions fit 32 bits.
  WindowAxis with_windows(std::string_view operation, std::int64_t windows) const;
};

/// One axis's value of a setting that has `rank` values, one or none. Throws ArgumentError if it is under `least`, or
/// over 2^30.
std::int64_t setting_of(std::string_view operation, std::string_view name, const Dims& values, std::size_t axis,
                        std::size_t rank, std::int64_t usual, std::int64_t least);

/// Throws ArgumentError if a window has over 2^31 - 1 taps.
void check_taps(std::string_view operation, const WindowAxes& axes);

/// For a Primitive's settings.
inline std::uint64_t digest_of_axes(const WindowAxes& axes) {
  return digest_of(std::bit_cast<std::array<std::int32_t, sizeof axes / sizeof(std::int32_t)>>(axes));
}

/// [batch, the field of each axis..., channels].
Dims window_shape(std::int64_t batch, const WindowAxes& axes, std::int32_t WindowAxis::* field, std::int64_t channels);

// These take and give arrays of that shape, which are not empty and not taped. Columns are [windows, taps, channels].

Array take_windows(WindowMode mode, const WindowAxes& axes, const Array& image,
                   const std::optional<Array>& choices = std::nullopt);
Array spread_windows(WindowMode mode, const WindowAxes& axes, const Array& values,
                     const std::optional<Array>& choices = std::nullopt);

/// The maxima, and their taps.
std::pair<Array, Array> maxima_and_choices(const WindowAxes& axes, const Array& image);

}  // namespace curium::detail
