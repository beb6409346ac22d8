// cuRAND supplies words alone. Its own distributions would include 1 and leave out 0, and refuse odd counts.

#include "backend/cuda/libraries/curand.hpp"

#include <curand.h>

#include <array>
#include <string_view>
#include <vector>

#include "device/caller.hpp"
#include "support/toolkit.hpp"

namespace curium::detail::cuda {
namespace {

struct CurandFunctions {
  SharedLibrary library;
  CURIUM_IMPORT(curandCreateGenerator);
  CURIUM_IMPORT(curandDestroyGenerator);
  CURIUM_IMPORT(curandGenerate);
  CURIUM_IMPORT(curandGenerateLongLong);
  CURIUM_IMPORT(curandGenerateSeeds);
  CURIUM_IMPORT(curandSetPseudoRandomGeneratorSeed);
  CURIUM_IMPORT(curandSetQuasiRandomGeneratorDimensions);
  CURIUM_IMPORT(curandSetStream);
};

/// In the order of RandomEngine.
constexpr std::array<curandRngType_t, random_engine_count> generator_types{
    CURAND_RNG_PSEUDO_PHILOX4_32_10,    CURAND_RNG_PSEUDO_XORWOW,  CURAND_RNG_PSEUDO_MRG32K3A,
    CURAND_RNG_PSEUDO_MTGP32,           CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SOBOL64,  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64};

/// `action` completes "cannot ...".
void check_curand(curandStatus_t status, std::string_view action) {
  if (status == CURAND_STATUS_SUCCESS) return;
  if (status == CURAND_STATUS_ALLOCATION_FAILED) fail<OutOfMemoryError>("cannot {}: the GPU is out of memory", action);
  fail<DeviceError>("cannot {}: cuRAND failed with status {}", action, static_cast<int>(status));
}

class Curand final : public RandomEngines {
 public:
  explicit Curand(const Context& context) : context_(context) {}

  std::unique_ptr<WordSource> start(RandomEngine engine, std::uint64_t seed, std::int64_t dimensions) override {
    // States take up to tens of megabytes that no budget counts, and far longer to seed than garbage does to collect.
    if (caller().garbage == Cooperation::Garbage::Uncollected) throw Retry(Retry::After::Collecting);
    before_blocking();
    context_.bind();
    for (; !retired_.empty(); retired_.pop_back()) functions_.curandDestroyGenerator(retired_.back());

    constexpr std::string_view action = "start a random engine";
    retired_.reserve(sources_ + 1);
    curandGenerator_t handle = nullptr;
    check_curand(functions_.curandCreateGenerator(&handle, generator_types.at(static_cast<std::size_t>(engine))),
                 action);
    auto source = std::make_unique<Source>(*this, handle, word_type(engine));
    check_curand(is_quasirandom(engine) ? functions_.curandSetQuasiRandomGeneratorDimensions(handle, dimensions)
                                        : functions_.curandSetPseudoRandomGeneratorSeed(handle, seed),
                 action);
    check_curand(functions_.curandSetStream(handle, context_.stream()), action);
    check_curand(functions_.curandGenerateSeeds(handle), action);
    return source;
  }

 private:
  class Source final : public WordSource {
   public:
    Source(Curand& owner, curandGenerator_t handle, DType word) : owner_(owner), handle_(handle), word_(word) {
      ++owner_.sources_;
    }
    ~Source() override {
      owner_.retired_.push_back(handle_);
      --owner_.sources_;
    }
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    void fill(std::byte* words, std::int64_t count) override {
      constexpr std::string_view action = "draw random numbers";
      const CurandFunctions& functions = owner_.functions_;
      owner_.context_.bind();
      check_curand(functions.curandSetStream(handle_, owner_.context_.stream()), action);
      check_curand(word_ == DType::UInt64
                       ? functions.curandGenerateLongLong(handle_, reinterpret_cast<unsigned long long*>(words), count)
                       : functions.curandGenerate(handle_, reinterpret_cast<unsigned int*>(words), count),
                   action);
    }

   private:
    Curand& owner_;
    curandGenerator_t handle_;
    DType word_;
  };

  const Context& context_;
  CurandFunctions functions_{open_toolkit_library("libcurand.so.10")};
  /// Destroying a generator waits for the device, which a destructor must not, so the next `start` does it.
  std::vector<curandGenerator_t> retired_;
  std::size_t sources_ = 0;  ///< `retired_` has room for them all
};

}  // namespace

std::unique_ptr<RandomEngines> open_curand(const Context& context) {
  before_blocking();
  return std::make_unique<Curand>(context);
}

}  // namespace curium::detail::cuda
