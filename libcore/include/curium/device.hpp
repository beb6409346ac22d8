#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace curium {

/// Where an array lives: the CPU or one GPU. A Device always names a usable one.
class Device {
 public:
  static Device cpu() { return Device(-1); }

  /// Throws DeviceError, with the cause, if there is no such GPU.
  static Device cuda(int index);
  /// The first usable GPU.
  static Device cuda();

  /// Reads "cpu", "cuda" or "cuda:N".
  static Device parse(std::string_view name);

  bool is_cpu() const { return index_ < 0; }

  /// The GPU's ordinal, or -1 for the CPU.
  int index() const { return index_; }

  friend bool operator==(Device, Device) = default;

 private:
  explicit Device(int index) : index_(index) {}

  int index_;
};

/// "cpu" or "cuda:N".
std::string to_string(Device device);

/// The device that CURIUM_DEVICE names, else the first usable GPU, else the CPU. `distributed::init` may choose another
/// GPU.
Device default_device();

/// The CPU, then every usable GPU.
std::vector<Device> devices();

/// If the machine has a GPU that cannot be used, the cause and the cure.
std::optional<std::string> gpu_problem();

/// Waits for the work that has been started, on every device.
void synchronize();

/// Waits likewise, and gives the memory that is kept for reuse back to the system. A GPU also does that on its own,
/// within three seconds of falling idle.
void release_memory();

}  // namespace curium
