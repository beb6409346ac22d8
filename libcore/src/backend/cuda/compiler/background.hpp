// The threads that compile while the program goes on. They hold no lock, never call the driver, and exist only while
// busy.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace curium::detail::cuda {

/// It must catch its own failures. Once `stop` is set it may throw Stopped, and is run again unless the process ends.
using BackgroundTask = std::function<void(const std::atomic<bool>& stop)>;

enum class Urgency : std::uint8_t { Whenever, Awaited };

/// Installs the handlers that stop the threads for a fork and at exit, since NVRTC survives neither in mid-compile.
void prepare_background();

void run_in_background(BackgroundTask task, Urgency urgency);

}  // namespace curium::detail::cuda
