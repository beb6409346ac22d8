#include "curium/einsum.hpp"

#include <array>

#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "ops/einsum/network.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

Array einsum(std::string_view subscripts, std::span<const Array> operands, Precision precision) {
  return contract("einsum", parse_subscripts(subscripts, operands), operands, precision);
}

Array tensordot(const Array& a, const Array& b, const Dims& a_axes, const Dims& b_axes, bool allows_tf32) {
  if (a_axes.size() != b_axes.size()) fail<ArgumentError>("tensordot: axes {} and {} do not pair up", a_axes, b_axes);

  // Each axis starts with a label of its own.
  Network network{{{}, {}}, {}, {}};
  const std::array operands{a, b};
  for (std::size_t index = 0; index < operands.size(); ++index) {
    for (const std::int64_t length : operands.at(index).shape()) {
      network.inputs[index].push_back(std::ssize(network.lengths));
      network.lengths.push_back(length);
    }
  }
  LabelSet paired;
  for (std::size_t pair = 0; pair < a_axes.size(); ++pair) {
    const std::size_t left = checked_axis("tensordot", a_axes[pair], a.rank());
    const std::size_t right = checked_axis("tensordot", b_axes[pair], b.rank());
    if (paired[left] || paired[a.rank() + right])
      fail<ArgumentError>("tensordot: axes {} and {} name an axis twice", a_axes, b_axes);
    if (a.shape()[left] != b.shape()[right]) {
      fail<ShapeError>("tensordot: axis {} of shape {} and axis {} of shape {} do not align ({} != {})", left,
                       a.shape(), right, b.shape(), a.shape()[left], b.shape()[right]);
    }
    paired.set(left).set(a.rank() + right);
    network.inputs[1][right] = network.inputs[0][left];
  }
  for (std::int64_t label = 0; label < std::ssize(network.lengths); ++label) {
    if (!paired[label]) network.output.push_back(label);
  }
  return contract("tensordot", network, operands, allows_tf32 ? Precision::TF32 : Precision::Full);
}

}  // namespace curium
