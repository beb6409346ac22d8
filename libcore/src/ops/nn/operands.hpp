// What the functions of neural networks share.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "array/tape.hpp"
#include "curium/array.hpp"
#include "curium/dot.hpp"
#include "ops/shape/composing.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

/// Throws TypeError unless it has floats.
void check_floats(std::string_view operation, std::string_view name, const Array& array);

/// Throws unless it is absent, or has floats in that shape on the input's device.
void check_parameter(std::string_view operation, std::string_view name, const std::optional<Array>& parameter,
                     const Dims& shape, const Array& input);

/// Throws ArgumentError unless the setting lies between the two, which NaN does not.
void check_setting(std::string_view operation, std::string_view name, double value, double least, double most);

/// Integers as Int64 from 0 up to `count`, or else IndexError. In a trace a bad one becomes 0, and the replay fails.
Array checked_classes(std::string_view operation, std::string_view name, const Array& indices, std::int64_t count);

inline Precision precision_for(bool allows_tf32) { return allows_tf32 ? Precision::TF32 : Precision::Full; }

/// How many elements a temporary table may have, such as unfolded windows or attention's scores. It is enough to hide
/// the host's time for a launch, and on the CPU stays in the cache.
inline std::int64_t tile_size(const Engine& engine) {
  return std::min<std::int64_t>(512 * engine.capabilities.points_per_launch, 1 << 25);
}

/// For the inputs of `record_result`, where an absent array is a constant.
inline Operand or_constant(const std::optional<Array>& array) { return array ? Operand(*array) : Operand(0); }
inline std::optional<Saved> saved(const std::optional<Array>& array) {
  return array ? std::optional(Saved(*array)) : std::nullopt;
}

/// A view with one axis put in another place.
Array moved_axis(const Array& array, std::size_t from, std::size_t to);

/// Whether it is dense with that axis last in memory, as the result of a convolution is, and not in row-major order.
inline bool lies_last(const Array& array, std::size_t axis) {
  return !array.impl().offsets && array.impl().layout.lies_last(axis);
}

/// The order in which an activation works on a row-major array. A residual sum of convolutions is such an array, but
/// its operands have their channels last, and so should what the next convolution reads. The activation is then
/// computed in that order, under a row-major copy that is seldom stored. It is for untaped arrays.
class WorkingOrder {
 public:
  /// It needs an EngineGuard.
  explicit WorkingOrder(const Array& input);

  Array of(const Array& array) const { return is_channels_last_ ? moved_axis(array, 1, array.rank() - 1) : array; }
  Array restored(const Array& result) const {
    return is_channels_last_ ? moved_axis(result, result.rank() - 1, 1).copy() : result;
  }

 private:
  bool is_channels_last_;
};

/// A view of all of a new array, which stands for that array: freeing it frees the elements.
Array as_result(const Array& view);

/// An element-wise function, whose result keeps the channels last if the input has them so.
Array keeping_layout(const Array& input, const std::function<Array(const Array&)>& compute);

/// The same elements in what a pending copy was made from, if strides reach them there and it needs storing no more
/// than the copy does. It needs an EngineGuard.
std::optional<NodeView> beneath_copy(const NodeView& view);

/// Stores an array that will be read several times, or what it is a mere widening of. It changes no value.
void store_for_reuse(const Array& array);

/// Computes the cotangents of parameters now. Left pending, they would keep a layer's activations until the optimiser
/// runs.
void start_now(std::span<const std::optional<Array>> cotangents);

}  // namespace curium::detail
