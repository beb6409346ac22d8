#include "curium/device.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>

#include "curium/error.hpp"
#include "device/backend.hpp"
#include "support/environment.hpp"
#include "support/message.hpp"

namespace curium {

using detail::fail;
using detail::survey_gpus;

Device Device::cuda(int index) {
  const detail::GpuSurvey& gpus = survey_gpus();
  if (std::ranges::binary_search(gpus.usable, index)) return Device(index);
  if (gpus.usable.empty()) fail<DeviceError>("there is no device cuda:{}: {}", index, gpus.obstacle);
  if (gpus.unusable.contains(index)) fail<DeviceError>("cannot use cuda:{}: {}", index, gpus.unusable.at(index));
  fail<DeviceError>("there is no device cuda:{}: the last GPU is cuda:{}", index, gpus.usable.back());
}

Device Device::cuda() { return cuda(survey_gpus().usable.empty() ? 0 : survey_gpus().usable.front()); }

Device Device::parse(std::string_view name) {
  if (name == "cpu") return cpu();
  if (name == "cuda") return cuda();
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    int index = 0;
    const char* const end = name.data() + name.size();
    const auto [rest, status] = std::from_chars(name.data() + prefix.size(), end, index);
    if (status == std::errc() && rest == end) return cuda(index);
  }
  fail<DeviceError>(R"(there is no device "{}": name "cpu", "cuda" or "cuda:N")", name);
}

std::string to_string(Device device) { return device.is_cpu() ? "cpu" : detail::message("cuda:{}", device.index()); }

namespace {

std::atomic<const Device*> chosen_device = nullptr;

}  // namespace

void detail::set_default_device(Device device) { chosen_device = new Device(device); }

Device default_device() {
  if (const Device* const chosen = chosen_device) return *chosen;
  static const Device device = [] {
    const auto name = detail::environment("CURIUM_DEVICE");
    if (!name) return survey_gpus().usable.empty() ? Device::cpu() : Device::cuda();
    try {
      return Device::parse(*name);
    } catch (const DeviceError& error) {
      fail<DeviceError>("CURIUM_DEVICE: {}", error.what());
    }
  }();
  return device;
}

std::vector<Device> devices() {
  std::vector<Device> found{Device::cpu()};
  for (const int index : survey_gpus().usable) found.push_back(Device::cuda(index));
  return found;
}

std::optional<std::string> gpu_problem() {
  const detail::GpuSurvey& gpus = survey_gpus();
  if (gpus.present && gpus.usable.empty()) return gpus.obstacle;
  return std::nullopt;
}

std::unique_ptr<detail::Backend> detail::make_backend(Device device, GuardForks guard_forks) {
  return device.is_cpu() ? make_cpu_backend(guard_forks) : make_cuda_backend(device.index(), guard_forks);
}

}  // namespace curium
