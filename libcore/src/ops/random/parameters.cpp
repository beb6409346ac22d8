#include "ops/random/parameters.hpp"

#include "array/trace_state.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::detail {

DrawParameters::DrawParameters(std::string_view operation, const Dims& shape, Device device,
                               std::initializer_list<Operand> parameters)
    : operation_(operation), shape_(shape), device_(device), guard_(Engine::of(device)) {
  checked_size(shape);
  for (const Operand& parameter : parameters) {
    const Array* const array = parameter.array();
    if (array != nullptr ? is_complex(array->dtype()) : parameter.scalar()->is_complex())
      fail<TypeError>("{}: the parameters must be real, not complex", operation);
    if (array == nullptr) continue;
    // An array may give other bits than the number that it stands for.
    if (parameter.is_traced()) refuse_in_trace("a traced number as a distribution's parameter", "pass an array");
    if (array->device() != device) {
      fail<DeviceError>(R"({0}: an array is on {1} and the generator on {2}; move it with to("{2}"))", operation,
                        array->device(), device);
    }
    shape_ = broadcast_shapes(operation, shape_, array->shape());
    if (!shape.empty() && shape_ != shape)
      fail<ShapeError>("{}: a parameter of shape {} does not broadcast to {}", operation, array->shape(), shape);
  }
}

Array DrawParameters::checked(const Operand& parameter, std::string_view name, const Interval& allowed) const {
  if (const Scalar* const number = parameter.scalar()) {
    const auto value = number->as<double>();
    const bool is_allowed = value >= allowed.least && value <= allowed.most;
    if (!is_allowed) fail<ArgumentError>("{}: {} must be {}, not {}", operation_, name, allowed.description, value);
    return full({}, value, DType::DFloat, device_);
  }
  Array values = parameter.array()->cast(DType::DFloat);
  refuse(~((values >= allowed.least) & (values <= allowed.most)), ErrorKind::Argument,
         message("{} must be {}, but an element is not", name, allowed.description));
  return values;
}

void DrawParameters::refuse(const Array& mask, ErrorKind kind, std::string_view reason) const {
  refuse_any(mask, kind, message("{}: {}", operation_, reason));
}

}  // namespace curium::detail
