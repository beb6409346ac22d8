#include "curium/creation.hpp"

#include <algorithm>
#include <cmath>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

Array full(const Dims& shape, Scalar value, DType dtype, Device device) {
  checked_size(shape);
  Engine& engine = Engine::of(device);
  const EngineGuard guard(engine);
  return array_of(constant_node(engine, to_element(value, dtype), dtype, shape));
}

namespace {

/// Integers times this many steps fit 64 bits.
constexpr std::int64_t most_exact_steps = std::int64_t{1} << 32;

/// `first + (last - first) * i / steps` in exact arithmetic, truncated.
Array evenly_spaced_integers(const Scalar& first, const Scalar& last, std::int64_t steps, DType wide, Device device) {
  const bool ascends = exact_value(first) <= exact_value(last);
  const Scalar& least = ascends ? first : last;
  const std::uint64_t span = low_bits(ascends ? last : first) - low_bits(least);
  const auto count = static_cast<std::uint64_t>(steps);
  const Array i = seq({steps + 1}, ascends ? 0 : steps, ascends ? 1 : -1, DType::Int64, device).cast(DType::UInt64);
  const Array floors = (i * (span / count) + i * (span % count) / count + low_bits(least)).cast(wide);
  return where((floors < 0) & (i * (span % count) % count != 0), floors + 1, floors);
}

/// Multiplying before dividing keeps whole numbers exact.
Array evenly_spaced_doubles(double first, double last, std::int64_t steps, Device device) {
  const double scale = std::max(std::abs(first), std::abs(last)) > 0x1p960 ? 0x1p-64 : 1;
  const double span = first == last ? 0 : (last * scale) - (first * scale);
  const Array i = seq({steps + 1}, 0, 1, DType::DFloat, device);
  return where(i == 0, first, where(i == steps, last, (i * span / steps + first * scale) * (1 / scale)));
}

}  // namespace

Array linspace(Scalar first, Scalar last, std::int64_t count, DType dtype, Device device) {
  checked_size({count});
  if (dtype == DType::Bit) throw TypeError("linspace is not defined for Bit");
  if (count <= 1) return seq({count}, first, 0, dtype, device);
  const EngineGuard guard(Engine::of(device));
  for (const DType wide : {DType::Int64, DType::UInt64}) {
    if (is_integer(dtype) && holds(wide, first) && holds(wide, last) && first.is_integer() && last.is_integer() &&
        count <= most_exact_steps)
      return evenly_spaced_integers(first, last, count - 1, wide, device).cast(dtype);
  }
  const auto from = first.as<std::complex<double>>();
  const auto to = last.as<std::complex<double>>();
  const Array reals = evenly_spaced_doubles(from.real(), to.real(), count - 1, device);
  if (from.imag() == 0 && to.imag() == 0) return reals.cast(dtype);
  return make_complex(reals, evenly_spaced_doubles(from.imag(), to.imag(), count - 1, device)).cast(dtype);
}

Array logspace(Scalar first, Scalar last, std::int64_t count, Scalar base, DType dtype, Device device) {
  if (!is_inexact(dtype)) fail<TypeError>("logspace is not defined for {}", dtype);
  return power(base, linspace(first, last, count, promote(dtype, DType::DFloat), device)).cast(dtype);
}

Array seq(const Dims& shape, Scalar first, Scalar step, DType dtype, Device device) {
  checked_size(shape);
  Engine& engine = Engine::of(device);
  const EngineGuard guard(engine);

  // The arithmetic is done in the widest type of its kind, and rounded once.
  DType wide = is_complex(dtype) ? DType::DComplex : DType::DFloat;
  if (is_integer(dtype) && first.is_integer() && step.is_integer()) {
    wide = is_unsigned(dtype) ? DType::UInt64 : DType::Int64;
  }
  const Array counts = array_of(cast_node(positions(engine, Layout::contiguous(shape)), wide));
  return (counts * step + first).cast(dtype);
}

}  // namespace curium
