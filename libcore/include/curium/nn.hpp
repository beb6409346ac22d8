// Neural networks: the functions of nn_table.def, and the optimisers.
#pragma once

#include <optional>
#include <span>

#include "curium/array.hpp"

namespace curium::nn {

// A setting of a window has a value for each of its axes, or one for all, or none for its default.

struct ConvOptions {
  Dims stride = {};
  Dims padding = {};  ///< zeros, on both sides
  Dims dilation = {};
  std::int64_t groups = 1;
  bool pads_to_same = false;  ///< in place of `padding`: as much as keeps the lengths, at a stride of 1
  bool allows_tf32 = false;
};

struct PoolOptions {
  Dims stride = {};  ///< by default, the window's own lengths
  Dims padding = {};
  Dims dilation = {};
  bool rounds_up = false;  ///< a last window may hang over the end
};

// The numbers of these two are those of the C ABI.

/// Which keys a query sees: those up to its own place, where the first or else the last query and key have one place.
enum class Causality : std::uint8_t { None, UpperLeft, LowerRight };

enum class LossReduction : std::uint8_t { Mean, Sum, None };

struct LossOptions {
  std::optional<Array> weight = std::nullopt;  ///< of each class
  std::int64_t ignored_class = -100;           ///< a target that counts for nothing
  LossReduction reduction = LossReduction::Mean;
  double label_smoothing = 0;
};

#define CURIUM_FUNCTION(number, name, parameters) Array name parameters;  // NOLINT(bugprone-macro-parentheses)
#include "curium/nn_table.def"
#undef CURIUM_FUNCTION

// An optimiser's step writes to the parameters and to its state, which the caller keeps: for each parameter, arrays of
// its shape, in its type or at least SFloat, which start as zeros. No two that are written may overlap. The rate is an
// array of one float, so that a compiled step sees it change. A few launches update them all.

struct SgdOptions {
  double momentum = 0;
  double weight_decay = 0;
  bool nesterov = false;
};

/// With no momentum, there are no velocities.
void sgd_step(std::span<const Array> parameters, std::span<const Array> gradients, std::span<const Array> velocities,
              const Array& rate, const SgdOptions& options = {});

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double eps = 1e-8;
  double weight_decay = 0;
  bool decouples_decay = false;  ///< as AdamW does
};

/// `steps` is one integer, which counts them from 0.
void adam_step(std::span<const Array> parameters, std::span<const Array> gradients, std::span<const Array> means,
               std::span<const Array> squares, const Array& steps, const Array& rate, const AdamOptions& options = {});

}  // namespace curium::nn
