// FFTW 3, through its guru interface. That is declared here, so that building needs no FFTW.

#include "backend/cpu/libraries/fftw.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/cpu/runtime/share_out.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"
#include "support/lazy.hpp"
#include "support/recent_cache.hpp"
#include "support/required_library.hpp"
#include "types/element_types.hpp"
#include "types/layout.hpp"

namespace curium::detail::cpu {
namespace {

/// A batch takes two: one for its whole shares, and one for what they leave.
constexpr std::size_t kept_plans = 32;

/// Points: about a millisecond's work.
constexpr std::int64_t long_batch = std::int64_t{1} << 16;

/// FFTW_ESTIMATE. A plan that was chosen by timing would overwrite the arrays, and round differently in each run.
constexpr unsigned planner_flags = 1U << 6;

/// fftw_iodim64.
struct Axis {
  std::ptrdiff_t length;
  std::ptrdiff_t input_stride;
  std::ptrdiff_t output_stride;
};

/// The batch's axis, and then those of a signal.
std::vector<Axis> axes_of(const FourierBatch& batch, std::int64_t count) {
  const Layout in = Layout::contiguous(batch.input_lengths());
  const Layout out = Layout::contiguous(batch.output_lengths());
  const std::int64_t spread = batch.is_interleaved ? batch.count : 1;
  std::vector<Axis> axes{batch.is_interleaved ? Axis{count, 1, 1} : Axis{count, in.size(), out.size()}};
  for (std::size_t i = 0; i < batch.lengths.size(); ++i) {
    axes.push_back({batch.lengths[i], in.strides[i] * spread, out.strides[i] * spread});
  }
  return axes;
}

/// The library of one precision.
class Precision {
 public:
  struct Plan {
    std::unique_ptr<void, void (*)(void*)> handle;
    void (*execute)(void* plan, void* input, void* output);
  };

  /// `suffix` is FFTW's letter for the precision.
  Precision(std::string_view suffix, std::string_view package) : suffix_(suffix), library_(open(suffix, package)) {
    // The engine's lock lets one of our threads plan at a time, but other code in the process shares the planner.
    if (const auto threads = SharedLibrary::open(message("libfftw3{}_threads.so.3", suffix))) {
      threads->find<void()>(symbol("make_planner_thread_safe").c_str())();
    }
  }

  /// For `count` signals of the batch, in any arrays that are aligned as these are.
  Plan plan(const FourierBatch& batch, std::int64_t count, std::byte* input, std::byte* output) const {
    using Kind = FourierBatch::Kind;
    const std::string name = batch.kind == Kind::FromReal ? "dft_r2c" : batch.kind == Kind::ToReal ? "dft_c2r" : "dft";
    const std::vector<Axis> axes = axes_of(batch, count);
    const auto plan_with = [&]<class... Last>(Last... last) {
      return find<void*(int, const Axis*, int, const Axis*, void*, void*, Last...)>("plan_guru64_" + name)(
          static_cast<int>(batch.lengths.size()), &axes[1], 1, axes.data(), input, output, last...);
    };
    Plan plan{{nullptr, find<void(void*)>("destroy_plan")}, find<void(void*, void*, void*)>("execute_" + name)};
    plan.handle.reset(name == "dft" ? plan_with(batch.sign(), planner_flags) : plan_with(planner_flags));
    if (!plan.handle) fail<DeviceError>("FFTW has no plan for {} signals of shape {}", count, batch.lengths);
    return plan;
  }

 private:
  static SharedLibrary open(std::string_view suffix, std::string_view package) {
    before_blocking();
    return required_library(message("libfftw3{}.so.3", suffix),
                            message("install FFTW 3 (on Debian and Ubuntu, {})", package));
  }

  std::string symbol(std::string_view name) const { return message("fftw{}_{}", suffix_, name); }

  template <class Function>
  Function* find(std::string_view name) const {
    return library_.find<Function>(symbol(name).c_str());
  }

  std::string_view suffix_;
  SharedLibrary library_;
};

class Fftw final : public Fourier {
 public:
  explicit Fftw(ThreadPool& pool) : pool_(pool) {}

  std::int64_t scratch_bytes(const FourierBatch& batch) override {
    precision_of(batch.dtype);
    return 0;
  }

  /// The signals are shared out among our own threads, since FFTW's do not survive a fork.
  void transform(const FourierBatch& batch, std::byte* input, std::byte* output, std::byte* /*scratch*/) override {
    refuse_guest();  // it might push the lender's plans out of the cache
    const std::int64_t points = product(batch.lengths);
    if (points * batch.count > long_batch) before_blocking();

    // With a multiple of this many signals, every share is aligned as the first is.
    constexpr std::int64_t aligning_count = fourier_alignment / sizeof(float);
    const std::int64_t share = std::min(round_up(divide_up(share_size, points), aligning_count), batch.count);
    const std::int64_t whole_shares = batch.count / share;
    const std::int64_t rest = batch.count % share;
    const Precision::Plan& whole = plan_for(batch, share, input, output);
    const Precision::Plan& last = rest == 0 ? whole : plan_for(batch, rest, input, output);

    const Axis across = axes_of(batch, share).front();
    constexpr double steps_per_point = 32;
    const LongPass pass(points * batch.count > long_batch ? steps_per_point * static_cast<double>(points * batch.count)
                                                          : 0);
    share_out(pool_, divide_up(batch.count, share), share * points, [&](std::int64_t number) {
      const Precision::Plan& plan = number < whole_shares ? whole : last;
      plan.execute(plan.handle.get(), input + bytes_of(number * share * across.input_stride, batch.input_type()),
                   output + bytes_of(number * share * across.output_stride, batch.output_type()));
    });
  }

 private:
  const Precision& precision_of(DType dtype) {
    const bool is_single = dtype == DType::SComplex;
    return made_once(is_single ? single_ : double_, [&] {
      before_blocking();
      return std::make_unique<Precision>(is_single ? "f" : "", is_single ? "libfftw3-single3" : "libfftw3-double3");
    });
  }

  const Precision::Plan& plan_for(const FourierBatch& batch, std::int64_t count, std::byte* input, std::byte* output) {
    return plans_.find_or_make({batch, count}, [&] {
      before_blocking();
      const HostProbe probe(HostProbe::Kind::Load, "FFT plan");
      return precision_of(batch.dtype).plan(batch, count, input, output);
    });
  }

  ThreadPool& pool_;
  std::unique_ptr<Precision> single_;
  std::unique_ptr<Precision> double_;
  RecentCache<std::pair<FourierBatch, std::int64_t>, Precision::Plan, kept_plans> plans_;
};

}  // namespace

std::unique_ptr<Fourier> open_fftw(ThreadPool& pool) { return std::make_unique<Fftw>(pool); }

}  // namespace curium::detail::cpu
