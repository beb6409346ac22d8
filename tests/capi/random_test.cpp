// Generators, and the raw Philox stream beside its authors' own.

#include <Random123/philox.h>

#include "cpu_test.hpp"

namespace curium::testing {
namespace {

using ::testing::UnorderedElementsAre;

constexpr curium_value zero{CURIUM_VALUE_INTEGER, {0}};

class CApiRandom : public CpuTest {
 protected:
  curium_generator philox(uint64_t seed) {
    return made_by(curium_generator_new, CURIUM_ENGINE_PHILOX, CURIUM_CPU, &seed, 1);
  }

  curium_array words(curium_generator generator, int64_t count) {
    return made_by(curium_generator_integers, generator, CURIUM_UINT32, &count, 1, &zero, nullptr);
  }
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

TEST_F(CApiRandom, TheRawStreamIsRandom123s) {
  for (const uint64_t seed : {0ULL, 42ULL, 0x0123'4567'89AB'CDEFULL, ~0ULL}) {
    const curium_generator generator = philox(seed);
    EXPECT_EQ(elements<uint32_t>(words(generator, 4000), 4000), random123_words(seed, 0, 1000));

    // Words that are never read take no time, so the next ones straddle the counter's carry into its second word.
    constexpr int64_t before_carry = (int64_t{1} << 32) - 500;
    words(generator, 4 * (before_carry - 1000));
    EXPECT_EQ(elements<uint32_t>(words(generator, 4000), 4000), random123_words(seed, before_carry, 1000));
  }
}

TEST_F(CApiRandom, EachDistributionTakesItsParameters) {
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

TEST_F(CApiRandom, GeneratorsRefuseBadArguments) {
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

}  // namespace
}  // namespace curium::testing
