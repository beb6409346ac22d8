#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "backend/kernel.hpp"

namespace curium::detail {

class Algorithms;
class Blas;

/// A copy of more than this counts as blocking.
inline constexpr std::size_t long_copy_bytes = std::size_t{1} << 20;

/// What a device must do. Work takes effect in the order of the calls, which come one at a time.
/// A call that may take long runs `before_blocking` ahead of its first write.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The bytes of memory that the device has.
  virtual std::int64_t capacity() const = 0;

  /// Null if there is no room, even after giving up cached memory. Aligned to 16 bytes.
  virtual std::byte* allocate(std::int64_t bytes) = 0;
  virtual void deallocate(std::byte* data, std::int64_t bytes) noexcept = 0;

  /// The host's buffer is free for reuse once these return.
  virtual void upload(std::byte* destination, std::span<const std::byte> source) = 0;
  virtual void download(std::span<std::byte> destination, const std::byte* source) = 0;

  virtual void run(const Kernel& kernel) = 0;
  virtual Algorithms& algorithms() = 0;
  virtual void synchronize() = 0;

  /// The first call opens the library. Throws DeviceError, with the cure, if it is missing.
  virtual Blas& blas() = 0;
};

std::unique_ptr<Backend> make_cpu_backend();

struct GpuSurvey {
  int usable = 0;
  bool present = false;  ///< the machine has a GPU, usable or not
  std::string obstacle;  ///< why none is usable, and the cure
};

/// Whether NVIDIA's kernel module has found a GPU.
inline bool machine_has_gpu() { return access("/dev/nvidiactl", F_OK) == 0; }

/// The first call starts CUDA.
const GpuSurvey& survey_gpus();
std::unique_ptr<Backend> make_cuda_backend(int index);

}  // namespace curium::detail
