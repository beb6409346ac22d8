#include "backend/cuda/libraries/cufft.hpp"

#include <cufftXt.h>

#include <vector>

#include "device/caller.hpp"
#include "device/probe.hpp"
#include "support/integers.hpp"
#include "support/recent_cache.hpp"
#include "support/toolkit.hpp"

namespace curium::detail::cuda {
namespace {

/// A plan holds tables in device memory that no budget counts.
constexpr std::size_t kept_plans = 16;

struct CufftFunctions {
  SharedLibrary library;
  CURIUM_IMPORT(cufftCreate);
  CURIUM_IMPORT(cufftDestroy);
  CURIUM_IMPORT(cufftMakePlanMany64);
  CURIUM_IMPORT(cufftSetAutoAllocation);
  CURIUM_IMPORT(cufftSetStream);
  CURIUM_IMPORT(cufftSetWorkArea);
  CURIUM_IMPORT(cufftXtExec);
};

void check_cufft(cufftResult status, const FourierBatch& batch) {
  if (status == CUFFT_SUCCESS) return;
  const std::string job = message("cannot transform {} signals of shape {}", batch.count, batch.lengths);
  if (status == CUFFT_ALLOC_FAILED) fail<OutOfMemoryError>("{}: the GPU is out of memory", job);
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) {
    fail<DeviceError>("{}: cuFFT does not take that size; pad it to one with small prime factors", job);
  }
  fail<DeviceError>("{}: cuFFT failed with status {}", job, static_cast<int>(status));
}

cufftType type_of(const FourierBatch& batch) {
  const bool is_double = batch.dtype == DType::DComplex;
  switch (batch.kind) {
    case FourierBatch::Kind::FromReal: return is_double ? CUFFT_D2Z : CUFFT_R2C;
    case FourierBatch::Kind::ToReal: return is_double ? CUFFT_Z2D : CUFFT_C2R;
    default: return is_double ? CUFFT_Z2Z : CUFFT_C2C;
  }
}

/// How the signals of a batch lie on one side of the transform.
struct Side {
  Side(const FourierBatch& batch, const Dims& shape)
      : lengths(shape.begin(), shape.end()),
        stride(batch.is_interleaved ? batch.count : 1),
        distance(batch.is_interleaved ? 1 : product(shape)) {}

  std::vector<long long> lengths;
  long long stride;
  long long distance;
};

/// It has no work area of its own, so any number of streams may run it at once.
class Plan {
 public:
  Plan(const CufftFunctions& functions, const FourierBatch& batch) : handle_(functions, batch) {
    std::vector<long long> lengths(batch.lengths.begin(), batch.lengths.end());
    Side in(batch, batch.input_lengths());
    Side out(batch, batch.output_lengths());
    check_cufft(functions.cufftSetAutoAllocation(handle(), 0), batch);
    check_cufft(functions.cufftMakePlanMany64(handle(), static_cast<int>(lengths.size()), lengths.data(),
                                              in.lengths.data(), in.stride, in.distance, out.lengths.data(), out.stride,
                                              out.distance, type_of(batch), batch.count, &scratch_bytes_),
                batch);
  }

  cufftHandle handle() const { return handle_.value; }
  std::int64_t scratch_bytes() const { return static_cast<std::int64_t>(scratch_bytes_); }

 private:
  struct Handle {
    Handle(const CufftFunctions& functions, const FourierBatch& batch) : destroy(functions.cufftDestroy) {
      check_cufft(functions.cufftCreate(&value), batch);
    }
    ~Handle() { destroy(value); }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    decltype(CufftFunctions::cufftDestroy) destroy;
    cufftHandle value = 0;
  };

  Handle handle_;
  std::size_t scratch_bytes_ = 0;
};

class Cufft final : public Fourier {
 public:
  explicit Cufft(const Context& context) : context_(context) {}

  std::int64_t scratch_bytes(const FourierBatch& batch) override { return plan_for(batch).scratch_bytes(); }

  void transform(const FourierBatch& batch, std::byte* input, std::byte* output, std::byte* scratch) override {
    const cufftHandle plan = plan_for(batch).handle();
    context_.bind();
    check_cufft(functions_.cufftSetStream(plan, context_.stream()), batch);
    if (scratch != nullptr) check_cufft(functions_.cufftSetWorkArea(plan, scratch), batch);
    check_cufft(functions_.cufftXtExec(plan, input, output, batch.sign()), batch);
  }

 private:
  const Plan& plan_for(FourierBatch batch) {
    if (batch.kind == FourierBatch::Kind::Inverse) batch.kind = FourierBatch::Kind::Forward;  // one plan does both
    const std::shared_ptr<Plan>& plan = plans_.find_or_make(batch, [&] {
      before_blocking();
      const HostProbe probe(HostProbe::Kind::Load, "FFT plan");
      context_.bind();
      return std::make_shared<Plan>(functions_, batch);
    });
    if (context_.capture != nullptr) context_.capture->keep(plan);
    return *plan;
  }

  const Context& context_;
  CufftFunctions functions_{open_toolkit_library("libcufft.so")};
  RecentCache<FourierBatch, std::shared_ptr<Plan>, kept_plans> plans_;
};

}  // namespace

std::unique_ptr<Fourier> open_cufft(const Context& context) {
  before_blocking();
  return std::make_unique<Cufft>(context);
}

}  // namespace curium::detail::cuda
