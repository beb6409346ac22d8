// Generators and Fourier transforms, and the raw Philox stream beside its authors' own.

#include <Random123/philox.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <deque>
#include <vector>

#include "curium.h"

namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;
using ::testing::UnorderedElementsAre;

constexpr curium_value zero{CURIUM_VALUE_INTEGER, {0}};

class CSignal : public ::testing::Test {
 protected:
  void TearDown() override {
    for (const curium_handle handle : owned_) EXPECT_EQ(curium_release(handle, nullptr), CURIUM_OK);
  }

  /// Calls a function whose one result is a handle, which is released when the test ends.
  curium_handle made_by(auto function, auto... arguments) {
    EXPECT_EQ(function(arguments..., &owned_.emplace_back(), nullptr), CURIUM_OK);
    return owned_.back();
  }

  /// The status of such a function, which must not give a handle.
  static curium_status refusal_of(auto function, auto... arguments) {
    curium_handle result = 0;
    const curium_status status = function(arguments..., &result, nullptr);
    EXPECT_EQ(result, 0);
    return status;
  }

  curium_generator philox(uint64_t seed) {
    return made_by(curium_generator_new, CURIUM_ENGINE_PHILOX, CURIUM_CPU, &seed, 1);
  }

  curium_array words(curium_generator generator, int64_t count) {
    return made_by(curium_generator_integers, generator, CURIUM_UINT32, &count, 1, &zero, nullptr);
  }

  curium_array doubles(const std::vector<double>& values) {
    const int64_t length = std::ssize(values);
    return made_by(curium_array_from_bytes, CURIUM_DFLOAT, CURIUM_CPU, &length, 1, values.data(), 8 * length);
  }

  template <class T>
  static std::vector<T> elements(curium_array array, std::size_t count) {
    std::vector<T> found(count);
    EXPECT_EQ(curium_array_read(array, found.data(), count * sizeof(T), nullptr), CURIUM_OK);
    return found;
  }

 private:
  std::deque<curium_handle> owned_;
};

std::vector<uint32_t> random123_words(uint64_t seed, uint64_t first_counter, uint64_t counters) {
  const philox4x32_key_t key{{static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)}};
  std::vector<uint32_t> words;
  for (uint64_t counter = first_counter; counter < first_counter + counters; ++counter) {
    const philox4x32_ctr_t input{{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), 0, 0}};
    const philox4x32_ctr_t block = philox4x32_R(10, input, key);
    words.insert(words.end(), block.begin(), block.end());
  }
  return words;
}

TEST_F(CSignal, TheRawStreamIsRandom123s) {
  for (const uint64_t seed : {0ULL, 42ULL, 0x0123'4567'89AB'CDEFULL, ~0ULL}) {
    const curium_generator generator = philox(seed);
    EXPECT_EQ(elements<uint32_t>(words(generator, 4000), 4000), random123_words(seed, 0, 1000));

    // Words that are never read take no time, so the next ones straddle the counter's carry into its second word.
    constexpr int64_t before_carry = (int64_t{1} << 32) - 500;
    words(generator, 4 * (before_carry - 1000));
    EXPECT_EQ(elements<uint32_t>(words(generator, 4000), 4000), random123_words(seed, before_carry, 1000));
  }
}

TEST_F(CSignal, EachDistributionTakesItsParameters) {
  const curium_generator generator = philox(7);
  const int64_t one = 1;
  const auto number = [&](auto function, double first, double second) {
    return elements<double>(made_by(function, generator, CURIUM_DFLOAT, &one, 1, first, second), 1).front();
  };
  EXPECT_NEAR(number(curium_generator_uniform, 10, 11), 10.5, 0.5);
  EXPECT_EQ(number(curium_generator_normal, 3, 0), 3);
  EXPECT_EQ(number(curium_generator_log_normal, 0, 0), 1);
  EXPECT_NEAR(elements<int32_t>(made_by(curium_generator_poisson, generator, CURIUM_INT32, &one, 1, 1e4), 1).front(),
              1e4, 500);
  EXPECT_THAT(elements<int32_t>(made_by(curium_generator_permutation, generator, 3), 3), UnorderedElementsAre(0, 1, 2));

  uint64_t seed = 0;
  EXPECT_EQ(curium_generator_seed(generator, &seed, nullptr), CURIUM_OK);
  EXPECT_EQ(seed, 7);
}

TEST_F(CSignal, GeneratorsRefuseBadArguments) {
  const curium_generator generator = philox(1);
  const int64_t one = 1;
  EXPECT_EQ(refusal_of(curium_generator_new, 9, CURIUM_CPU, nullptr, 1), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(refusal_of(curium_generator_new, CURIUM_ENGINE_XORWOW, CURIUM_CPU, nullptr, 1), CURIUM_ERROR_DEVICE);
  EXPECT_EQ(refusal_of(curium_generator_permutation, doubles({1}), 3), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(refusal_of(curium_generator_uniform, generator, CURIUM_DFLOAT, nullptr, 1, 0, 1), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(refusal_of(curium_generator_normal, generator, CURIUM_BIT, &one, 1, 0, 1), CURIUM_ERROR_TYPE);
  EXPECT_EQ(refusal_of(curium_generator_integers, generator, CURIUM_INT8, &one, 1, nullptr, nullptr),
            CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_generator_seed(generator, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
}

TEST_F(CSignal, TransformsAndConvolves) {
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

TEST_F(CSignal, TransformsRefuseBadArguments) {
  const curium_array signal = doubles({1, 2, 3});
  const int64_t one = 1;
  EXPECT_EQ(refusal_of(curium_fft, 4, signal, nullptr, 0, nullptr, 0), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(refusal_of(curium_fft, CURIUM_FFT, 0, nullptr, 0, nullptr, 0), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(refusal_of(curium_fft, CURIUM_FFT, signal, nullptr, 1, nullptr, 0), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(refusal_of(curium_fft, CURIUM_IFFT, signal, &one, 1, nullptr, 0), CURIUM_ERROR_DIMENSION);
  EXPECT_EQ(refusal_of(curium_fftconvolve, signal, signal, -1), CURIUM_ERROR_ARGUMENT);
}

}  // namespace
