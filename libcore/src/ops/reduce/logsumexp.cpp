#include <cmath>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/reduce/statistics.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"

namespace curium {

using namespace detail;

Array logsumexp(const Array& array, const ReduceOptions& options) {
  if (is_complex(array.dtype())) fail<TypeError>("logsumexp is not defined for {}", array.dtype());
  const Dims shape = AxisGroup("logsumexp", array.shape(), options.axes).reduced_shape(options.keepdims);
  if (array.size() == 0) fail<ShapeError>("logsumexp: cannot reduce an empty array, of shape {}", array.shape());

  const EngineGuard guard(engine_of(array));
  const DType dtype = inexact_type(array.dtype());
  const Array floats = array.cast(wide_type(dtype));
  const Array terms = options.nan ? where(is_nan(floats), -HUGE_VAL, floats) : floats;

  // The result is the same for any finite shift, so the shift needs no derivative.
  const Array shift = untaped([&] {
    const Array greatest = max(terms, {.axes = options.axes, .keepdims = true});
    return where(is_finite(greatest), greatest, 0);
  });
  const Array total = sum(exp(terms - shift), {.axes = options.axes, .keepdims = options.keepdims});
  Array result = log(total) + in_shape(shift, shape);
  // Through an infinite total, no cotangent would pass.
  if (is_taped(terms))
    result = where(is_pos_inf(result), max(terms, {.axes = options.axes, .keepdims = options.keepdims}), result);
  return result.cast(statistic_type(dtype, shape, options));
}

}  // namespace curium
