// What runs users' kernels: CUDA on one GPU, or OpenCL. Only a launch needs the engine's lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curium/device.hpp"
#include "curium/launch.hpp"
#include "device/parameter.hpp"
#include "device/source.hpp"

namespace curium::detail {

/// One argument, as the kernel gets it.
struct Value {
  std::string bytes;             ///< of what is passed by value; empty for a pointer
  std::byte* address = nullptr;  ///< in the memory of the function's device
  std::int64_t extent = 0;       ///< the bytes of local memory, or at an address of the host
};

class Function {
 public:
  struct Limits {
    Dims grid;
    Dims block;
    std::int64_t threads = 0;  ///< in a block
    std::int64_t shared_memory = 0;
  };

  virtual ~Function() = default;

  /// Empty if the runtime chooses, in which case the grid counts threads.
  virtual Dims default_block(std::int64_t shared_memory) = 0;
  /// The launch is within the limits, and not empty.
  virtual void launch(const LaunchOptions& launch, std::span<Value> arguments) = 0;

  std::string name;
  std::vector<Parameter> parameters;
  Limits limits;
  Device device = Device::cpu();  ///< where its arrays must be
  /// It takes copies of its arrays from the host, as OpenCL does, so arrays of any device are staged there.
  bool is_staged = true;
};

class Module {
 public:
  virtual ~Module() = default;

  /// Null if there is no such kernel. It may compile.
  virtual std::shared_ptr<Function> find(const std::string& name) = 0;

  std::vector<std::string> kernel_names;
  std::string log;
  std::string target;
};

/// CUDA's, for the GPU that `device` names.
class Programs {
 public:
  virtual ~Programs() = default;

  virtual std::shared_ptr<Module> compile(Source source, Device device) = 0;
  /// From a .ptx or .cubin file.
  virtual std::shared_ptr<Module> load(const std::filesystem::path& path, Device device) = 0;
};

/// For a GPU if the system's OpenCL has one, else for its first device. Throws DeviceError, with the cure, if it has
/// none.
std::shared_ptr<Module> compile_opencl(const Source& source);

}  // namespace curium::detail
