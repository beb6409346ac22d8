#include "backend/cpu/kernels/networks.hpp"

#include <algorithm>

#include "backend/cpu/kernels/vectorize.hpp"
#include "backend/cpu/runtime/share_out.hpp"
#include "device/long_pass.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cpu {

namespace {

using WindowLoop = void (*)(const WindowPass& pass, std::int64_t begin, std::int64_t end);

template <bool Spreads, WindowMode Mode, class T, int Width>
void window_loop(const WindowPass& pass, std::int64_t begin, std::int64_t end) {
  for (std::int64_t number = begin; number < end; ++number) {
    if constexpr (Spreads) {
      scalar::spread_windows<Mode, T, Width>(pass, number);
    } else {
      scalar::take_window<Mode, T, Width>(pass, number);
    }
  }
}

/// Several channels at a time share the arithmetic on indices.
template <bool Spreads, WindowMode Mode>
std::pair<WindowLoop, int> window_loop_for(DType dtype, std::int64_t channels) {
  if constexpr (Mode >= WindowMode::Choices) {
    if (dtype == DType::HFloat) return {window_loop<Spreads, Mode, scalar::Half, 1>, 1};
    if (dtype == DType::BFloat) return {window_loop<Spreads, Mode, scalar::BFloat, 1>, 1};
  }
  if (dtype == DType::DFloat) return {window_loop<Spreads, Mode, double, 1>, 1};
  if (channels % 16 == 0) return {window_loop<Spreads, Mode, float, 16>, 16};
  if (channels % 4 == 0) return {window_loop<Spreads, Mode, float, 4>, 4};
  return {window_loop<Spreads, Mode, float, 1>, 1};
}

template <bool Spreads>
std::pair<WindowLoop, int> window_loop_for(WindowMode mode, DType dtype, std::int64_t channels) {
  if (mode == WindowMode::Columns) return window_loop_for<Spreads, WindowMode::Columns>(dtype, channels);
  if (mode == WindowMode::Sums) return window_loop_for<Spreads, WindowMode::Sums>(dtype, channels);
  if constexpr (!Spreads) {
    if (mode == WindowMode::Maxima) return window_loop_for<false, WindowMode::Maxima>(dtype, channels);
  }
  return window_loop_for<Spreads, WindowMode::Choices>(dtype, channels);
}

using UpdateLoop = void (*)(const UpdatePass& pass, std::int64_t chunk);

template <UpdateRule Rule, class T, class Gradient>
void update_loop(const UpdatePass& pass, std::int64_t chunk) {
  using Wide = scalar::Widened<T>;
  const scalar::Updater<Rule, Wide> updated(pass);
  const UpdatePass::Tensor tensor = pass.tensor_of(chunk);
  const std::int64_t begin = (chunk - tensor.first_chunk) * UpdatePass::chunk;
  const std::int64_t end = std::min(begin + UpdatePass::chunk, tensor.size);
#pragma omp simd
  for (std::int64_t i = begin; i < end; ++i) {
    Wide first = state_count(Rule) > 0 ? static_cast<Wide*>(tensor.first)[i] : 0;
    Wide second = state_count(Rule) > 1 ? static_cast<Wide*>(tensor.second)[i] : 0;
    T& parameter = static_cast<T*>(tensor.parameter)[i];
    const Wide gradient = scalar::widen(static_cast<const Gradient*>(tensor.gradient)[i]);
    parameter = scalar::convert<T>(updated(scalar::widen(parameter), gradient, first, second));
    if constexpr (state_count(Rule) > 0) static_cast<Wide*>(tensor.first)[i] = first;
    if constexpr (state_count(Rule) > 1) static_cast<Wide*>(tensor.second)[i] = second;
  }
}

template <UpdateRule Rule>
UpdateLoop update_loop_for(DType dtype, DType gradient_type) {
  using scalar::BFloat;
  using scalar::Half;
  if (dtype == DType::DFloat) return Vectorized<update_loop<Rule, double, double>>::best();
  const bool is_wide = gradient_type == DType::SFloat;
  if (dtype == DType::HFloat) return is_wide ? update_loop<Rule, Half, float> : update_loop<Rule, Half, Half>;
  if (dtype == DType::BFloat) return is_wide ? update_loop<Rule, BFloat, float> : update_loop<Rule, BFloat, BFloat>;
  if (gradient_type == DType::HFloat) return update_loop<Rule, float, Half>;
  if (gradient_type == DType::BFloat) return update_loop<Rule, float, BFloat>;
  return Vectorized<update_loop<Rule, float, float>>::best();
}

class CpuNetworks final : public Networks {
 public:
  explicit CpuNetworks(ThreadPool& pool) : pool_(pool) {}

  void take_windows(WindowMode mode, DType dtype, const WindowPass& pass) override {
    run(window_loop_for<false>(mode, dtype, pass.channels), pass.window_count(), pass);
  }

  void spread_windows(WindowMode mode, DType dtype, const WindowPass& pass) override {
    run(window_loop_for<true>(mode, dtype, pass.channels), pass.image_points(), pass);
  }

  void update(UpdateRule rule, DType dtype, DType gradient_type, const UpdatePass& pass) override {
    if (pass.has_failed != nullptr && scalar::widen(*pass.has_failed)) return;
    constexpr std::array finders{update_loop_for<UpdateRule::Descent>, update_loop_for<UpdateRule::Momentum>,
                                 update_loop_for<UpdateRule::Nesterov>, update_loop_for<UpdateRule::Adam>};
    const UpdateLoop loop = finders.at(static_cast<std::size_t>(rule))(dtype, gradient_type);
    share_out(pool_, pass.chunks(), UpdatePass::chunk, [&](std::int64_t chunk) { loop(pass, chunk); });
    pass.count_step();
  }

 private:
  void run(std::pair<WindowLoop, int> choice, std::int64_t points, const WindowPass& pass) {
    constexpr std::int64_t unit = 256;
    const LongPass work(static_cast<double>(pass.window_count()) * pass.taps() * pass.channels);
    const std::int64_t count = points * (pass.channels / choice.second);
    share_out(pool_, divide_up(count, unit), unit * choice.second * pass.taps(), [&](std::int64_t number) {
      if (!is_cancelled()) choice.first(pass, number * unit, std::min(count, (number + 1) * unit));
    });
    throw_if_cancelled();
  }

  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<Networks> make_networks(ThreadPool& pool) { return std::make_unique<CpuNetworks>(pool); }

}  // namespace curium::detail::cpu
