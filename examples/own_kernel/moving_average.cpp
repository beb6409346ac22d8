#include "moving_average.hpp"

#include <curium/error.hpp>
#include <curium/sharing.hpp>
#include <curium/stream.hpp>

#include "average_kernel.hpp"

curium::Array MovingAverage::operator()(const curium::Array& signal) const {
  const curium::Device device = signal.device();
  if (device.is_cpu()) throw curium::DeviceError("MovingAverage needs an array on a GPU");

  // Exporting a copy takes a view of any layout, and leaves the caller's array an ordinary one.
  const curium::Array input = signal.cast(curium::DType::SFloat).copy();
  curium::Array means(signal.shape(), curium::DType::SFloat, device);
  if (means.size() == 0) return means;

  // On Curium's stream the launch takes its turn with the arrays' other work, and with the release of `input`.
  const char* const problem =
      launch_average(device.index(), curium::Stream::current(device).native_handle(), curium::export_data<float>(input),
                     curium::export_data<float>(means), means.size(), radius_);
  if (problem != nullptr) throw curium::DeviceError(problem);
  return means;
}
