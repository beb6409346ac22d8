// Users' own kernels, in CUDA C++ or OpenCL C.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "curium/array.hpp"
#include "curium/launch.hpp"

namespace curium {

namespace detail {
class Engine;
class Function;
class Module;
}  // namespace detail

/// Compiled kernels. Copies share them, and every method may be called from any thread.
class Program {
 public:
  /// The numbers are those of the C ABI.
  enum class Language : std::uint8_t { Cuda, OpenCl };

  struct Options {
    Language language = Language::Cuda;
    std::vector<std::string> options = {};  ///< for the compiler, such as "--use_fast_math"
    std::vector<std::string> defines = {};  ///< "NAME" or "NAME=VALUE"
    std::vector<std::filesystem::path> include_folders = {};
    /// The GPU for CUDA: the default device if there is none, and the first GPU in place of the CPU.
    std::optional<Device> device = std::nullopt;
  };

  using Launch = LaunchOptions;

  /// An array, a number, or `std::nullopt` for a null pointer. A struct or a vector that is passed by value is
  /// given as an array with its bytes, and an OpenCL `__local` pointer as its number of bytes.
  using Argument = std::optional<Operand>;

  /// One kernel. It keeps its code loaded.
  class Kernel {
   public:
    /// Such as "saxpy(float, float const*, float*, int)".
    std::string signature() const;
    std::size_t parameter_count() const;
    /// Whether the parameter may be a pointer to something that is not const.
    bool may_write(std::size_t parameter) const;

    /// Checks the arguments against the signature, and starts the kernel on the current stream; an OpenCL kernel
    /// has finished when this returns. Pending results keep the values that its outputs had before.
    void call(std::span<const Argument> arguments, const Launch& launch) const;
    void call(std::initializer_list<Argument> arguments, const Launch& launch) const {
      call(std::span(arguments.begin(), arguments.size()), launch);
    }
    void call(std::initializer_list<Argument> arguments) const { call(arguments, {}); }

   private:
    friend class Program;

    explicit Kernel(std::shared_ptr<detail::Function> function);

    std::shared_ptr<detail::Function> function_;
    detail::Engine* engine_;
  };

  /// Throws CompileError with the compiler's log, or DeviceError if there is nothing to run the language on.
  Program(std::string_view source, const Options& options);
  explicit Program(std::string_view source) : Program(source, {}) {}

  /// From a .cu, .ptx or .cubin file, or a .cl file, which is OpenCL C. Throws FileError too.
  static Program load(const std::filesystem::path& path, const Options& options);
  static Program load(const std::filesystem::path& path) { return load(path, {}); }

  /// A kernel by its name in the source: "saxpy", "image::blur", "scale<float>", or for one of several overloads,
  /// "fill(float*, int)". A template is compiled here. Throws ArgumentError if there is no such kernel.
  Kernel operator[](std::string_view name) const;

  /// In alphabetical order, without the templates that the source does not instantiate itself.
  const std::vector<std::string>& kernel_names() const;
  /// The compiler's warnings and reports.
  const std::string& compile_log() const;
  /// What runs the kernels: "cuda:N", or the name of the OpenCL device.
  const std::string& target() const;

 private:
  explicit Program(std::shared_ptr<detail::Module> module) : module_(std::move(module)) {}

  std::shared_ptr<detail::Module> module_;
};

}  // namespace curium
