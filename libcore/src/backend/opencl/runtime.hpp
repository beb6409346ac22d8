// The system's OpenCL, through its ICD loader, opened at first use.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/shared_library.hpp"

namespace curium::detail::opencl {

struct Api {
  SharedLibrary library;
  CURIUM_IMPORT(clBuildProgram);
  CURIUM_IMPORT(clCreateBuffer);
  CURIUM_IMPORT(clCreateCommandQueue);
  CURIUM_IMPORT(clCreateContext);
  CURIUM_IMPORT(clCreateKernel);
  CURIUM_IMPORT(clCreateProgramWithSource);
  CURIUM_IMPORT(clEnqueueNDRangeKernel);
  CURIUM_IMPORT(clEnqueueReadBuffer);
  CURIUM_IMPORT(clFinish);
  CURIUM_IMPORT(clGetDeviceIDs);
  CURIUM_IMPORT(clGetDeviceInfo);
  CURIUM_IMPORT(clGetKernelArgInfo);
  CURIUM_IMPORT(clGetKernelInfo);
  CURIUM_IMPORT(clGetKernelWorkGroupInfo);
  CURIUM_IMPORT(clGetPlatformIDs);
  CURIUM_IMPORT(clGetProgramBuildInfo);
  CURIUM_IMPORT(clGetProgramInfo);
  CURIUM_IMPORT(clReleaseKernel);
  CURIUM_IMPORT(clReleaseMemObject);
  CURIUM_IMPORT(clReleaseProgram);
  CURIUM_IMPORT(clSetKernelArg);
};

/// One device, for the life of the process.
struct Runtime : Api {
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

/// Throws DeviceError, with the cure, if there is no device, or in a process forked after OpenCL started.
const Runtime& runtime();
bool is_forked_child();

/// Throws DeviceError or OutOfMemoryError unless the call succeeded. `action` completes "cannot ...".
void check(cl_int status, std::string_view action);

template <auto Api::* Release>
struct Releaser {
  void operator()(auto* handle) const {
    if (!is_forked_child()) (runtime().*Release)(handle);
  }
};

template <class Handle, auto Api::* Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;
using OwnedBuffer = Owned<cl_mem, &Api::clReleaseMemObject>;
using OwnedKernel = Owned<cl_kernel, &Api::clReleaseKernel>;
using OwnedProgram = Owned<cl_program, &Api::clReleaseProgram>;

/// Calls one of the clCreate functions, whose last parameter is the status.
template <class Create, class... Arguments>
auto create(std::string_view action, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(status, action);
  return handle;
}

/// Calls one of the clGet...Info functions, whose last parameters are the room for the answer.
template <class T, class Get, class... Arguments>
T query(Get get, Arguments... arguments) {
  T answer{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    check(get(arguments..., 0, nullptr, &size), "query OpenCL");
    answer.resize(size);
    if (size > 0) check(get(arguments..., size, answer.data(), nullptr), "query OpenCL");
    return answer.c_str();
  } else {
    check(get(arguments..., sizeof answer, &answer, nullptr), "query OpenCL");
    return answer;
  }
}

template <class T>
T of_device(cl_device_info what) {
  return query<T>(runtime().clGetDeviceInfo, runtime().device, what);
}

}  // namespace curium::detail::opencl
