// The one file that nvcc compiles.
#include "average_kernel.hpp"

namespace {

constexpr int block_threads = 256;

__global__ void average(const float* signal, float* means, long size, int radius) {
  const long centre = long{blockIdx.x} * block_threads + threadIdx.x;
  if (centre >= size) return;
  const long first = max(centre - radius, 0L);
  const long last = min(centre + radius, size - 1);
  float total = 0;
  for (long at = first; at <= last; ++at) total += signal[at];
  means[centre] = total / static_cast<float>(last - first + 1);
}

}  // namespace

const char* launch_average(int gpu, void* stream, const float* signal, float* means, long size, int radius) {
  const auto blocks = static_cast<unsigned>((size + block_threads - 1) / block_threads);
  if (cudaSetDevice(gpu) == cudaSuccess) {
    average<<<blocks, block_threads, 0, static_cast<cudaStream_t>(stream)>>>(signal, means, size, radius);
  }
  const cudaError_t error = cudaGetLastError();
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
