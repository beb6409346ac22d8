// The options of linalg.hpp that reach LAPACK. The numbers are those of the C ABI.
#pragma once

#include <cstdint>

namespace curium::linalg {

/// The half of a matrix that is read or made, with the diagonal.
enum class Triangle : std::uint8_t { Upper, Lower };
enum class Transform : std::uint8_t { None, Transpose, Adjoint };

/// LAPACK's gesvd or gesdd. For the second, a GPU tries the polar decomposition.
enum class SvdDriver : std::uint8_t { QrIteration, DivideAndConquer };

}  // namespace curium::linalg
