// The CUDA driver, opened at first use.
#pragma once

#include <cuda.h>

#include <string>
#include <string_view>

#include "support/shared_library.hpp"

namespace curium::detail::cuda {

struct Driver {
  /// The function, or null if it came with a later CUDA than the driver's.
  template <class Function>
  Function* since(int cuda, const char* symbol) const {
    return version >= cuda ? library.find<Function>(symbol) : nullptr;
  }

  /// Whether it loads what a toolkit has compiled, which it does up to its own major version.
  bool runs_code_of(int cuda) const { return cuda / 1000 <= version / 1000; }

  SharedLibrary library;
  int version;  ///< of the CUDA that it came with, such as 12020
  CURIUM_IMPORT(cuCtxGetCurrent);
  decltype(&::cuCtxRecordEvent) cuCtxRecordEvent = since<decltype(::cuCtxRecordEvent)>(12050, "cuCtxRecordEvent");
  CURIUM_IMPORT(cuCtxSetCurrent);
  CURIUM_IMPORT(cuCtxSynchronize);
  CURIUM_IMPORT(cuDeviceCanAccessPeer);
  CURIUM_IMPORT(cuDeviceGet);
  CURIUM_IMPORT(cuDeviceGetAttribute);
  CURIUM_IMPORT(cuDeviceGetCount);
  CURIUM_IMPORT(cuDevicePrimaryCtxRelease);
  CURIUM_IMPORT(cuDevicePrimaryCtxRetain);
  CURIUM_IMPORT(cuDeviceTotalMem);
  CURIUM_IMPORT(cuEventCreate);
  CURIUM_IMPORT(cuEventDestroy);
  decltype(&::cuEventElapsedTime) cuEventElapsedTime =
      library.find<decltype(::cuEventElapsedTime)>(version >= 12080 ? "cuEventElapsedTime_v2" : "cuEventElapsedTime");
  CURIUM_IMPORT(cuEventQuery);
  CURIUM_IMPORT(cuEventRecord);
  CURIUM_IMPORT(cuEventSynchronize);
  CURIUM_IMPORT(cuFuncSetAttribute);
  CURIUM_IMPORT(cuGetErrorName);
  CURIUM_IMPORT(cuGetErrorString);
  CURIUM_IMPORT(cuGraphDestroy);
  CURIUM_IMPORT(cuGraphExecDestroy);
  CURIUM_IMPORT(cuGraphInstantiateWithFlags);
  CURIUM_IMPORT(cuGraphLaunch);
  CURIUM_IMPORT(cuInit);
  CURIUM_IMPORT(cuLaunchKernel);
  CURIUM_IMPORT(cuLaunchKernelEx);
  CURIUM_IMPORT(cuMemAlloc);
  CURIUM_IMPORT(cuMemAllocFromPoolAsync);
  CURIUM_IMPORT(cuMemFree);
  CURIUM_IMPORT(cuMemFreeAsync);
  CURIUM_IMPORT(cuMemFreeHost);
  CURIUM_IMPORT(cuMemHostAlloc);
  CURIUM_IMPORT(cuMemPoolCreate);
  CURIUM_IMPORT(cuMemPoolDestroy);
  CURIUM_IMPORT(cuMemPoolSetAccess);
  CURIUM_IMPORT(cuMemPoolSetAttribute);
  CURIUM_IMPORT(cuMemPoolTrimTo);
  CURIUM_IMPORT(cuMemcpyAsync);
  CURIUM_IMPORT(cuMemcpyDtoHAsync);
  CURIUM_IMPORT(cuMemcpyHtoDAsync);
  CURIUM_IMPORT(cuMemcpyPeerAsync);
  CURIUM_IMPORT(cuMemsetD8Async);
  CURIUM_IMPORT(cuModuleGetFunction);
  CURIUM_IMPORT(cuModuleLoadData);
  CURIUM_IMPORT(cuModuleUnload);
  CURIUM_IMPORT(cuPointerGetAttributes);
  CURIUM_IMPORT(cuStreamBeginCapture);
  CURIUM_IMPORT(cuStreamCreate);
  CURIUM_IMPORT(cuStreamDestroy);
  CURIUM_IMPORT(cuStreamEndCapture);
  CURIUM_IMPORT(cuStreamQuery);
  CURIUM_IMPORT(cuStreamSynchronize);
  CURIUM_IMPORT(cuStreamWaitEvent);
  CURIUM_IMPORT(cuTensorMapEncodeTiled);
  CURIUM_IMPORT(cuThreadExchangeStreamCaptureMode);
};

/// Throws DeviceError, with the cure, if the driver is missing or too old, or in a process forked after it started.
const Driver& driver();

/// Whether this process was forked from one that had started CUDA, which it therefore cannot use.
bool is_forked_child();

/// Throws DeviceError unless the call succeeded. `action` completes "cannot ...". Once a kernel has faulted, it
/// throws whatever the result, so that every later use of the GPU gives the one error that names the fault.
void check(CUresult result, std::string_view action);

/// Makes every later `check` throw DistributedError, since a collective has left its results unwritten.
void abandon_gpu(const std::string& reason);

int attribute_of(CUdevice device, CUdevice_attribute attribute);

/// The compute capability as one number, such as 90.
int architecture_of(CUdevice device);

}  // namespace curium::detail::cuda
