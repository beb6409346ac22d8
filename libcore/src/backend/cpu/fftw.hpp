#pragma once

#include <memory>

#include "backend/fourier.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Fourier> open_fftw();

}  // namespace curium::detail::cpu
