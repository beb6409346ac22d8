// NVRTC. It needs no GPU.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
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

/// A job that runs on a thread of its own from the start, unless the disk cache has its result.
class Compilation {
 public:
  explicit Compilation(Job job);

  /// Called once. Throws CompileError.
  Compiled finish();

 private:
  Job job_;
  std::optional<std::string> included_;
  std::string recipe_;
  DiskCache cache_;
  std::optional<std::string> entry_;
  std::future<Compiled> running_;
};

inline Compiled compile(Job job) { return Compilation(std::move(job)).finish(); }

/// The folder of the headers that came with NVRTC. An installation of the libraries alone lacks it.
std::filesystem::path toolkit_headers();

}  // namespace curium::detail::cuda
