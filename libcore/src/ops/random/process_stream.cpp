#include <complex>

#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/random.hpp"
#include "ops/random/distributions.hpp"
#include "ops/random/sequences.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"
#include "types/promotion.hpp"

namespace curium {

using namespace detail;

namespace {

/// Throws RangeError for a complex number beside a real type.
std::complex<double> parameter(const Scalar& number, DType dtype) {
  to_element(number, dtype);
  return number.as<std::complex<double>>();
}

}  // namespace

void seed(std::optional<std::uint64_t> value) {
  refuse_in_trace("seeding the process's stream", "seed it before the call, or draw from a seeded generator");
  ProcessStream(Device::cpu()).restart(value);
}

Array uniform(const Dims& shape, Scalar low, Scalar high, DType dtype, Device device) {
  if (dtype == DType::Bit) throw TypeError("rand is not defined for Bit");
  const ProcessStream stream(device);
  Draw draw(stream.sequence(), shape, device);
  if (is_integer(dtype)) return draw.commit(uniform_integers("rand", draw, low, high, dtype));

  const std::complex<double> from = parameter(low, dtype);
  const std::complex<double> to = parameter(high, dtype);
  const Array reals = uniform_floats(draw, from.real(), to.real(), real_type(dtype));
  if (!is_complex(dtype)) return draw.commit(reals);
  return draw.commit(make_complex(reals, uniform_floats(draw, from.imag(), to.imag(), real_type(dtype))));
}

Array normal(const Dims& shape, Scalar mean, double deviation, DType dtype, Device device) {
  if (!is_float(dtype) && !is_complex(dtype)) fail<TypeError>("rand_norm is not defined for {}", dtype);
  const std::complex<double> centre = parameter(mean, dtype);
  const ProcessStream stream(device);
  Draw draw(stream.sequence(), shape, device);
  const Array reals = normal_floats(draw, centre.real(), deviation, real_type(dtype));
  if (!is_complex(dtype)) return draw.commit(reals.cast(dtype));
  return draw.commit(make_complex(reals, normal_floats(draw, centre.imag(), deviation, real_type(dtype))));
}

}  // namespace curium
