#include "curium/creation.hpp"

#include "array/shape.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"

namespace curium {

using namespace detail;

Array full(const Dims& shape, Scalar value, DType dtype, Device device) {
  checked_size(shape);
  Engine& engine = Engine::of(device);
  const Entry entry(engine);
  return array_of(constant_node(engine, to_element(value, dtype), dtype, shape));
}

Array seq(const Dims& shape, Scalar first, Scalar step, DType dtype, Device device) {
  checked_size(shape);
  Engine& engine = Engine::of(device);
  const Entry entry(engine);

  // The arithmetic is done in the widest type of its kind, and rounded once.
  DType wide = is_complex(dtype) ? DType::DComplex : DType::DFloat;
  if (is_integer(dtype) && first.is_integer() && step.is_integer()) {
    wide = is_unsigned(dtype) ? DType::UInt64 : DType::Int64;
  }
  const Array counts = array_of(cast_node(positions(engine, Layout::contiguous(shape)), wide));
  return (counts * step + first).cast(dtype);
}

}  // namespace curium
