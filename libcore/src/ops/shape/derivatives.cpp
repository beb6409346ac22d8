#include "ops/derivatives.hpp"

#include "curium/creation.hpp"
#include "ops/shape/composing.hpp"
#include "types/shape.hpp"

namespace curium::detail {

Array taped_concatenate(std::span<const Array> arrays, std::int64_t axis) {
  const Array value = untaped([&] { return concatenate(arrays, axis); });
  if (is_complex(value.dtype())) fail_derivative("an operation on complex numbers");
  const std::size_t joined = checked_axis("concatenate", axis, value.rank());
  std::vector<std::int64_t> ends{0};
  for (const Array& array : arrays) ends.push_back(ends.back() + array.shape()[joined]);
  Pullback pullback = [joined, ends](const Array& cotangent, const std::vector<bool>& wanted) {
    Cotangents parts(wanted.size());
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (wanted[index]) parts[index] = cotangent[along_axis(joined, Range{ends[index], ends[index + 1] - 1})];
    }
    return parts;
  };
  return record_result(value, std::vector<Operand>(arrays.begin(), arrays.end()),
                       [&](const Array& /*result*/) { return pullback; });
}

Array taped_pad(const Array& array, const Dims& before, const Dims& after, PadMode mode, Scalar value) {
  Array padded = untaped([&] { return pad(array, before, after, mode, value); });
  if (array.size() == 0) return padded;
  if (array.rank() == 0) return record_as(padded, array);
  if (mode != PadMode::Constant) {
    const Array origins = pad(seq(array.shape(), 0, 1, DType::Int64, array.device()), before, after, mode);
    return record_as(padded, reshaped_copy(array, {array.size()})[{origins}]);
  }
  std::vector<Index> inside;
  inside.reserve(array.rank());
  for (std::size_t axis = 0; axis < array.rank(); ++axis)
    inside.emplace_back(Range{before[axis], before[axis] + array.shape()[axis] - 1});
  return record(padded, array, [inside](const Array& cotangent) { return cotangent[inside]; });
}

}  // namespace curium::detail
