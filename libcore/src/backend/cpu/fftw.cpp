#include "backend/cpu/fftw.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Fourier> open_fftw() { return std::make_unique<Fourier>(); }

}  // namespace curium::detail::cpu
