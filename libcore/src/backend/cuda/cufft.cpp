#include "backend/cuda/cufft.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Fourier> open_cufft(const Context& /*context*/) { return std::make_unique<Fourier>(); }

}  // namespace curium::detail::cuda
