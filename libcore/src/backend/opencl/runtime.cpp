#include "backend/opencl/runtime.hpp"

#include <pthread.h>

#include <atomic>
#include <vector>

#include "support/own_stack.hpp"

namespace curium::detail::opencl {
namespace {

std::atomic<bool> forked = false;

constexpr std::string_view cure = "install the GPU's OpenCL driver, or PoCL for the CPU (Debian's pocl-opencl-icd)";

cl_device_id best_device(const Api& api) {
  cl_uint count = 0;
  api.clGetPlatformIDs(0, nullptr, &count);  // with no platform, this fails
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) check(api.clGetPlatformIDs(count, platforms.data(), nullptr), "list OpenCL's platforms");
  for (const cl_device_type type : {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
    for (cl_platform_id platform : platforms) {
      cl_device_id device = nullptr;
      if (api.clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) return device;
    }
  }
  fail<DeviceError>("OpenCL has no device; {}", cure);
}

Runtime start() {
  const auto library = SharedLibrary::open("libOpenCL.so.1");
  if (!library) fail<DeviceError>("OpenCL (libOpenCL.so.1) was not found; {}", cure);
  Runtime started{{*library}};
  started.device = best_device(started);
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  started.context = create("start OpenCL", started.clCreateContext, nullptr, 1, &started.device, nullptr, nullptr);
  started.queue = create("start OpenCL", started.clCreateCommandQueue, started.context, started.device, 0);
  return started;
}

std::string_view name_of(cl_int status) {
  switch (status) {
#define CURIUM_CASE(name) \
  case name: return #name;
    CURIUM_CASE(CL_DEVICE_NOT_AVAILABLE)
    CURIUM_CASE(CL_COMPILER_NOT_AVAILABLE)
    CURIUM_CASE(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    CURIUM_CASE(CL_OUT_OF_RESOURCES)
    CURIUM_CASE(CL_OUT_OF_HOST_MEMORY)
    CURIUM_CASE(CL_BUILD_PROGRAM_FAILURE)
    CURIUM_CASE(CL_INVALID_VALUE)
    CURIUM_CASE(CL_INVALID_COMMAND_QUEUE)
    CURIUM_CASE(CL_INVALID_ARG_VALUE)
    CURIUM_CASE(CL_INVALID_ARG_SIZE)
    CURIUM_CASE(CL_INVALID_WORK_GROUP_SIZE)
    CURIUM_CASE(CL_INVALID_WORK_ITEM_SIZE)
    CURIUM_CASE(CL_INVALID_BUFFER_SIZE)
    CURIUM_CASE(CL_INVALID_GLOBAL_WORK_SIZE)
#undef CURIUM_CASE
    default: return "an error";
  }
}

}  // namespace

bool is_forked_child() { return forked; }

const Runtime& runtime() {
  if (forked) {
    throw DeviceError(
        "OpenCL cannot be used after fork, because the parent process had started it; "
        "fork before the first OpenCL program is made");
  }
  static const Runtime& instance = *new Runtime(on_own_stack(start));
  return instance;
}

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const std::string text = message("cannot {}: OpenCL reports {} ({})", action, name_of(status), status);
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE)
    throw OutOfMemoryError(text);
  throw DeviceError(text);
}

}  // namespace curium::detail::opencl
