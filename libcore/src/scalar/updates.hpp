// What an optimiser's step does to one element.
#pragma once

#include "scalar/elements.hpp"

namespace curium::scalar {

enum class UpdateRule : u8 { Descent, Momentum, Nesterov, Adam };

constexpr int state_count(UpdateRule rule) {
  return rule == UpdateRule::Adam ? 2 : rule == UpdateRule::Descent ? 0 : 1;
}

struct UpdateSettings {
  double first_decay = 0;  ///< the momentum, or Adam's first beta
  double second_decay = 0;
  double eps = 0;
  double coupled_decay = 0;    ///< of the weights, through the gradient
  double decoupled_decay = 0;  ///< and beside it
};

/// Updates several dense parameters of one type, whose gradients have one type too. It fits a kernel's parameter.
struct UpdatePass {
  static constexpr int max_tensors = 72;
  static constexpr int chunk = 2048;

  struct Tensor {
    void* parameter;
    const void* gradient;
    void* first;  ///< the state, in the type that the parameter widens to
    void* second;
    i64 size;
    i64 first_chunk;  ///< how many the tensors before it have
  };

  Tensor tensors[max_tensors];  // NOLINT(*-avoid-c-arrays): NVRTC has no std::array
  int count;
  UpdateSettings settings;
  const double* rate;
  /// For Adam: what the first moment is multiplied by to undo its bias, and the root of the second.
  const double* first_scale;
  const double* second_scale;
  const Bit* has_failed;  ///< if it is set and 1, nothing is written
  /// If it is set, the pass copies the new count of steps here, so that no later call can fail to.
  u8* steps;
  const u8* next_steps;
  int step_bytes;

  void count_step() const {
    for (int byte = 0; steps != nullptr && byte < step_bytes; ++byte) steps[byte] = next_steps[byte];
  }

  i64 chunks() const { return tensors[count - 1].first_chunk + (tensors[count - 1].size + chunk - 1) / chunk; }

  const Tensor& tensor_of(i64 number) const {
    int low = 0;
    for (int high = count; high - low > 1;) {
      const int middle = (low + high) / 2;
      (tensors[middle].first_chunk <= number ? low : high) = middle;
    }
    return tensors[low];
  }
};

/// A pass's numbers, in the type that it computes in.
template <UpdateRule Rule, Float T>
class Updater {
 public:
  explicit Updater(const UpdatePass& pass)
      : step_(static_cast<T>(Rule == UpdateRule::Adam ? *pass.rate * *pass.first_scale : *pass.rate)),
        second_scale_(static_cast<T>(Rule == UpdateRule::Adam ? *pass.second_scale : 1)),
        first_decay_(static_cast<T>(pass.settings.first_decay)),
        first_gain_(static_cast<T>(1 - pass.settings.first_decay)),
        second_decay_(static_cast<T>(pass.settings.second_decay)),
        second_gain_(static_cast<T>(1 - pass.settings.second_decay)),
        eps_(static_cast<T>(pass.settings.eps)),
        coupled_decay_(static_cast<T>(pass.settings.coupled_decay)),
        shrinkage_(static_cast<T>(*pass.rate * pass.settings.decoupled_decay)) {}

  /// Gives the new parameter.
  T operator()(T parameter, T gradient, T& first, T& second) const {
    T direction = gradient + coupled_decay_ * parameter;
    if constexpr (Rule == UpdateRule::Adam) {
      first = first_decay_ * first + first_gain_ * direction;
      second = second_decay_ * second + second_gain_ * direction * direction;
      direction = first * (1 / (::sqrt(second) * second_scale_ + eps_));
    } else if constexpr (Rule != UpdateRule::Descent) {
      first = first_decay_ * first + direction;
      direction = Rule == UpdateRule::Nesterov ? direction + first_decay_ * first : first;
    }
    return parameter - (shrinkage_ * parameter + step_ * direction);
  }

 private:
  T step_;
  T second_scale_;
  T first_decay_;
  T first_gain_;
  T second_decay_;
  T second_gain_;
  T eps_;
  T coupled_decay_;
  T shrinkage_;
};

}  // namespace curium::scalar
