#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/dot.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "graph/engine_guard.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/reduce/statistics.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium {

using namespace detail;

namespace {

const ReduceOptions along_rows{.axes = {-1}, .keepdims = true};

/// As DFloat.
Array checked_weights(std::string_view name, const Array& weights, const Array& rows) {
  check_same_device("cov", rows, weights);
  const Dims shape{rows.shape().back()};
  if (weights.shape() != shape) fail<ArgumentError>("cov: {} has shape {}, not {}", name, weights.shape(), shape);
  Array values = weights.cast(DType::DFloat);
  refuse_any(values < 0, ErrorKind::Argument, message("cov: {} has a negative element", name));
  if (name == "fweights") refuse_any(values != floor(values), ErrorKind::Argument, "cov: fweights has a fraction");
  return values;
}

struct Weights {
  std::optional<Array> shares;  ///< which add up to 1
  Array divisor;                ///< of the sum of products, in which they are a factor
};

Weights weights_of(const Array& rows, const CovOptions& options) {
  const auto& [ddof, fweights, aweights] = options;
  if (!fweights && !aweights)
    return {std::nullopt,
            full({}, std::max<std::int64_t>(rows.shape().back() - ddof, 0), DType::DFloat, rows.device())};
  const Array one = ones({}, DType::DFloat, rows.device());
  const Array importances = aweights ? checked_weights("aweights", *aweights, rows) : one;
  const Array both = fweights ? checked_weights("fweights", *fweights, rows) * importances : importances;
  const Array total = sum(both);
  const Array shares = both / total;
  return {shares, maximum(total - ddof * sum(shares * importances), 0) / total};
}

Array centred(const Array& values, const std::optional<Array>& shares) {
  return values - (shares ? sum(values * *shares, along_rows) : mean(values, along_rows));
}

/// Of doubles, which are multiplied in at least single precision.
Array covariances_of(const Array& values, const Weights& weights, DType dtype) {
  // The second mean is what rounding left of the first.
  const Array deviations = centred(centred(values, weights.shares), weights.shares);
  const DType working = wide_type(dtype);
  const Array left = deviations.cast(working);
  const Array right = weights.shares ? (deviations * *weights.shares).cast(working) : left;
  const Array products = dot(left, transpose(is_complex(working) ? conj(right) : right));
  return products.cast(values.dtype() == DType::DComplex ? DType::DComplex : DType::DFloat) / weights.divisor;
}

/// No product overflows or underflows on the way.
Array scaled_covariances(const Array& values, const Weights& weights, DType dtype) {
  const Array scale = unit_scale(values, {-1});
  const Array covariances = covariances_of(values * scale, weights, dtype);
  if (values.rank() == 1)
    return reshape(covariances / scale / scale, {}).cast(is_half(dtype) ? DType::DFloat : dtype).copy();
  // The product of two scales may overflow, and so may a quotient by one of them alone.
  const Array shifts = 2 - exponent(scale) - transpose(exponent(scale));
  return (covariances * ldexp(1.0, shifts / 2) * ldexp(1.0, shifts - shifts / 2)).cast(dtype);
}

}  // namespace

Array cov(const Array& rows, const CovOptions& options) {
  if (options.ddof != 0 && options.ddof != 1) fail<ArgumentError>("cov: ddof is {}, not 0 or 1", options.ddof);
  if (rows.rank() < 1 || rows.rank() > 2) fail<ShapeError>("cov: shape {} is no vector or matrix", rows.shape());
  if (rows.size() == 0) fail<ShapeError>("cov: cannot reduce an empty array, of shape {}", rows.shape());
  DType dtype = rows.dtype();
  for (const auto& weights : {options.fweights, options.aweights}) {
    if (weights) dtype = promote(dtype, weights->dtype());
  }
  if (!is_inexact(dtype)) dtype = DType::DFloat;

  const EngineGuard guard(engine_of(rows));
  const Weights weights = weights_of(rows, options);
  const Array floats = shifted_to_floats(rows, {-1});
  const Array values = floats.cast(promote(floats.dtype(), DType::DFloat));
  Array value = untaped([&] { return scaled_covariances(values, weights, dtype); });
  if (!is_taped(values) && !is_taped(weights.divisor)) return value;
  // A cotangent would not survive the scales, and needs none, since it meets no square. Halves keep
  // the deviations finite.
  return record_as(value, in_shape(covariances_of(values * 0.5, weights, dtype) * 4, value.shape()));
}

}  // namespace curium
