#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "curium/dtype.hpp"
#include "curium/random_engine.hpp"

namespace curium::detail {

constexpr bool is_quasirandom(RandomEngine engine) { return engine >= RandomEngine::Sobol32; }

constexpr DType word_type(RandomEngine engine) {
  return engine >= RandomEngine::Sobol64 ? DType::UInt64 : DType::UInt32;
}

/// The most words in one fill. Past 2^31, several of cuRAND's engines write wrong ones, and report no error.
inline constexpr std::int64_t max_fill_words = std::int64_t{1} << 28;

/// An engine's state, in device memory. It is used and destroyed under the device's lock, and the caller orders
/// the streams that use it.
class WordSource {
 public:
  virtual ~WordSource() = default;

  /// The next `count` words. A quasirandom engine gives whole points, one coordinate of them all after another.
  virtual void fill(std::byte* words, std::int64_t count) = 0;
};

/// A device's engines other than Philox.
class RandomEngines {
 public:
  virtual ~RandomEngines() = default;

  /// `seed` is for a pseudorandom engine, and `dimensions` for a quasirandom one.
  virtual std::unique_ptr<WordSource> start(RandomEngine engine, std::uint64_t seed, std::int64_t dimensions) = 0;
};

}  // namespace curium::detail
