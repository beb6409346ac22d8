#include <complex>

#include "cpu_test.hpp"

namespace curium::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

using CApiFft = CpuTest;

TEST_F(CApiFft, TransformsAndConvolves) {
  using Complex = std::complex<double>;
  const curium_array signal = doubles({1, 2, 3});
  const int64_t four = 4;
  const curium_array spectrum = made_by(curium_fft, CURIUM_RFFT, signal, nullptr, 0, &four, 1);
  EXPECT_THAT(elements<Complex>(spectrum, 3), ElementsAre(Complex(6), Complex(-2, -2), Complex(2)));
  EXPECT_THAT(elements<double>(made_by(curium_fft, CURIUM_IRFFT, spectrum, nullptr, 0, nullptr, 0), 4),
              ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(elements<double>(made_by(curium_fftconvolve, signal, doubles({1, 1}), CURIUM_CONVOLVE_VALID), 2),
              Pointwise(DoubleNear(1e-14), {3.0, 5.0}));
}

TEST_F(CApiFft, TransformsRefuseBadArguments) {
  const curium_array signal = doubles({1, 2, 3});
  const int64_t one = 1;
  EXPECT_EQ(refusal_of(curium_fft, 4, signal, nullptr, 0, nullptr, 0), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(refusal_of(curium_fft, CURIUM_FFT, 0, nullptr, 0, nullptr, 0), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(refusal_of(curium_fft, CURIUM_FFT, signal, nullptr, 1, nullptr, 0), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(refusal_of(curium_fft, CURIUM_IFFT, signal, &one, 1, nullptr, 0), CURIUM_ERROR_DIMENSION);
  EXPECT_EQ(refusal_of(curium_fftconvolve, signal, signal, -1), CURIUM_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace curium::testing
