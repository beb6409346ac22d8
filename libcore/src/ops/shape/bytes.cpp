#include "curium/bytes.hpp"

#include "array/call.hpp"
#include "array/tape.hpp"
#include "graph/engine_guard.hpp"
#include "graph/plan.hpp"

namespace curium {

using namespace detail;

namespace {

/// A copy of the array's bytes, read as elements of another type.
Array reinterpret(const Array& array, DType dtype, const Dims& shape) {
  const auto run = [](Invocation& call) {
    Plan(call.operand(0)).write(call.output(), Layout::contiguous(call.operand(0).layout.shape));
  };
  return call({"reinterpret", run}, {node_view(array)}, {dtype, shape});
}

}  // namespace

Array swap_bytes(const Array& array) {
  refuse_derivative("swap_bytes", array);
  const std::int64_t width = bytes_of(1, array.dtype());
  if (width == 1 || array.size() == 0) return array.copy();
  const EngineGuard guard(engine_of(array));
  const Array bytes = reinterpret(array, DType::UInt8, {array.size(), width});
  return reinterpret(bytes[{all, reversed}], array.dtype(), array.shape());
}

}  // namespace curium
