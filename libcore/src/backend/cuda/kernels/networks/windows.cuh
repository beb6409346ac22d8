// Pooling and unfolding, with a thread for each group of channels that is written.
#pragma once

#include "backend/cuda/kernels/grid.cuh"
#include "scalar/windows.hpp"

namespace curium::device {

template <int Mode, class T, int Width>
void take_all_windows(const WindowPass& pass) {
  if (thread_number() < pass.window_count() * (pass.channels / Width))
    take_window<WindowMode{Mode}, T, Width>(pass, thread_number());
}

template <int Mode, class T, int Width>
void spread_all_windows(const WindowPass& pass) {
  if (thread_number() < pass.image_points() * (pass.channels / Width))
    spread_windows<WindowMode{Mode}, T, Width>(pass, thread_number());
}

}  // namespace curium::device
