#pragma once

#include <memory>

#include "backend/cpu/thread_pool.hpp"
#include "backend/fourier.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Fourier> open_fftw(ThreadPool& pool);

}  // namespace curium::detail::cpu
