#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "backend/cuda/runtime/driver.hpp"

namespace curium::detail::cuda {

inline CUdeviceptr device_address(const std::byte* data) { return reinterpret_cast<CUdeviceptr>(data); }
inline std::byte* as_pointer(CUdeviceptr address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <auto Driver::* Destroy>
struct Destroyer {
  void operator()(auto* handle) const {
    if (!is_forked_child()) (driver().*Destroy)(handle);
  }
};

/// Owns a driver object, such as `Owned<CUstream, &Driver::cuStreamDestroy>`.
template <class Handle, auto Driver::* Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// A graph that is being captured, to the libraries whose work goes into it.
class Capture {
 public:
  virtual ~Capture() = default;

  /// Keeps something that the work needs for as long as the graph lasts.
  virtual void keep(std::shared_ptr<const void> part) = 0;
  /// Memory that only the work of the current branch uses. Every call must ask for the same size.
  virtual std::byte* branch_workspace(std::int64_t bytes) = 0;

  /// Whether the work follows only what is before it in its own branch, as a dependent launch must.
  virtual bool follows_only_its_branch() const = 0;
};

/// One GPU's primary context, which other CUDA libraries in the process share, and the stream that is in use.
class Context {
 public:
  explicit Context(int index) : primary_(index) {}

  /// Makes the context current on this thread, and returns the driver.
  const Driver& bind() const;

  CUdevice device() const { return primary_.device; }
  CUcontext handle() const { return primary_.context; }

  /// It may differ from one call to the next, so give it to a library's handle each time.
  CUstream stream() const { return stream_; }
  void use(CUstream stream) { stream_ = stream; }

  /// Starts a kernel with one parameter. A dependent launch takes the host less time, and hides the GPU's latency
  /// between two kernels.
  void launch(CUfunction function, std::array<unsigned, 2> grid, std::array<unsigned, 2> block, const void* parameter,
              bool is_dependent, int shared_bytes = 0) const;

  int architecture() const { return architecture_; }

  /// Has the stream's later work wait for what another GPU's has so far.
  void wait_for_stream_of(const Context& other) const;

  /// Waits for the stream.
  void wait() const;
  /// Whether all work is done by then.
  bool falls_idle_within(std::chrono::microseconds patience) const;

  /// How many the library has made.
  std::int64_t streams = 0;
  /// Set while the stream in use is being captured.
  Capture* capture = nullptr;

 private:
  struct Primary {
    explicit Primary(int index);
    ~Primary() { driver().cuDevicePrimaryCtxRelease(device); }
    Primary(const Primary&) = delete;
    Primary& operator=(const Primary&) = delete;

    CUdevice device = 0;
    CUcontext context = nullptr;
  };

  Primary primary_;
  int architecture_ = architecture_of(primary_.device);
  CUstream stream_ = nullptr;
};

}  // namespace curium::detail::cuda
