// NVRTC. It needs no GPU.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "backend/cuda/compiler/disk_cache.hpp"
#include "backend/cuda/compiler/embedded_headers.hpp"

namespace curium::detail::cuda {

/// Throws DeviceError, with the cure, unless NVRTC is there and compiles for `architecture`, such as 90.
void check_compiler(int architecture);

/// One run of the compiler.
struct Job {
  std::string source;
  std::string name;  ///< for the log, and to find quoted includes beside
  int architecture;
  std::vector<std::string> options;
  std::span<const EmbeddedHeader> headers;
  /// Kernels, as C++ names them, to instantiate and to find the symbols of.
  std::vector<std::string> expressions = {};
  /// What stands for the files that it includes. With no answer, the job is not cached.
  std::function<std::optional<std::string>()> included = [] { return ""; };
};

struct Compiled {
  std::string image;  ///< a cubin, or PTX if an option names a virtual architecture
  std::string log;
  std::vector<std::string> symbols;  ///< one for each expression
};

/// For source that the library wrote.
Job generated_job(std::string source, int architecture);

/// Thrown by a compile that was told to stop.
struct Stopped {};

/// A job, and what the disk cache has for it.
class Compilation {
 public:
  explicit Compilation(Job job);

  bool is_cached() const { return entry_.has_value(); }
  /// NVRTC runs on this thread, which needs a large stack. Throws CompileError, or Stopped soon after `stop` is set,
  /// if NVRTC is new enough to be stopped.
  Compiled finish(const std::atomic<bool>& stop) const;

 private:
  Job job_;
  std::optional<std::string> included_;
  std::string recipe_;
  DiskCache cache_;
  std::optional<std::string> entry_;
};

/// Waits for the result.
Compiled compile(Job job);

/// Such as "13.0".
std::string nvrtc_version();

/// The folders of the headers that came with NVRTC. An installation of the libraries alone lacks them.
std::vector<std::filesystem::path> toolkit_headers();

}  // namespace curium::detail::cuda
