#pragma once

#include <memory>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/fourier.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Fourier> open_fftw(ThreadPool& pool);

}  // namespace curium::detail::cpu
