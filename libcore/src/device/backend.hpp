#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "curium/device.hpp"
#include "device/capabilities.hpp"
#include "device/graph.hpp"
#include "ir/kernel.hpp"

namespace curium::detail {

class Algorithms;
class Blas;
class Communicator;
class Fourier;
class Lapack;
class Networks;
class PinnedMemory;
class Programs;
class BackendStream;
class ProcessGroup;
class RandomEngines;
class SparseBlas;

/// A copy of more than this counts as blocking.
inline constexpr std::size_t long_copy_bytes = std::size_t{1} << 20;

/// What a device must do. Calls come one at a time, and their work goes to the stream that is in use. Those that take
/// addresses come from `submit` alone, which counts and profiles them. A call that may take long runs `before_blocking`
/// ahead of its first write.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Capabilities capabilities() const = 0;
  /// The bytes of memory that the device has.
  virtual std::int64_t capacity() const = 0;

  /// Null if there is no room, even after giving up cached memory. Aligned to 16 bytes.
  virtual std::byte* allocate(std::int64_t bytes) = 0;
  /// The memory is reused after the work that `stream` has so far.
  virtual void deallocate(std::byte* data, std::int64_t bytes, BackendStream& stream) noexcept = 0;

  /// Gives the memory that is kept for reuse back to the system. It may wait for the device.
  virtual void release_memory() = 0;

  virtual std::shared_ptr<BackendStream> make_stream() = 0;
  /// The caller keeps the stream alive while it is in use.
  virtual void use(BackendStream& stream) = 0;

  // A copy from or to the caller's memory has two steps, so that a profile can tell the copy from the wait for it. That
  // memory is the caller's again after the second.
  virtual void start_upload(std::byte* destination, std::span<const std::byte> source) = 0;
  virtual void finish_upload(std::span<const std::byte> source) = 0;
  virtual void start_download(std::span<std::byte> destination, const std::byte* source) = 0;
  virtual void finish_download(std::span<std::byte> destination) = 0;

  /// Copies to another GPU, after the work so far in the current streams of both, and before their later work.
  virtual void copy_to_peer(Backend& peer, std::byte* destination, std::span<const std::byte> source) = 0;

  virtual void run(const Kernel& kernel) = 0;
  /// It runs nothing. While a kernel is being compiled, it throws a Retry that awaits that. Null if it compiles none.
  virtual std::unique_ptr<Graph> make_graph(GraphWork work) = 0;
  virtual Algorithms& algorithms() = 0;
  virtual Networks& networks() = 0;
  virtual SparseBlas& sparse_blas() = 0;
  /// Waits for every stream.
  virtual void synchronize() = 0;

  // The first call of each opens its library. They throw DeviceError, with the cure, if that is missing,
  // or if the device has no such thing.
  virtual Blas& blas(DType dtype) = 0;
  virtual Lapack& lapack() = 0;
  virtual Fourier& fourier() = 0;
  virtual RandomEngines& random_engines() = 0;
  virtual Programs& programs() = 0;
  virtual Communicator& communicator(ProcessGroup& group) = 0;
};

/// Called after a library has been opened that has fork handlers of its own, to put the engines' ahead of those.
using GuardForks = void (*)();

/// From now on, `default_device` gives this one.
void set_default_device(Device device);

std::unique_ptr<Backend> make_backend(Device device, GuardForks guard_forks);

// The back ends define the rest.

std::unique_ptr<Backend> make_cpu_backend(GuardForks guard_forks);

struct GpuSurvey {
  std::vector<int> usable = {};              ///< their ordinals, in order
  std::map<int, std::string> unusable = {};  ///< by ordinal, why not, and the cure
  bool present = false;                      ///< the machine has a GPU, usable or not
  std::string obstacle;                      ///< if none is usable: why, and the cure
};

/// Whether NVIDIA's kernel module has found a GPU.
inline bool machine_has_gpu() { return access("/dev/nvidiactl", F_OK) == 0; }

/// The first call starts CUDA.
const GpuSurvey& survey_gpus();
std::unique_ptr<Backend> make_cuda_backend(int index, GuardForks guard_forks);

/// Null if no GPU is usable.
PinnedMemory* pinned_memory();

}  // namespace curium::detail
