// Concatenation, rolls and padding, which make new arrays.

#include <algorithm>
#include <utility>
#include <vector>

#include "array/call.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "graph/joins.hpp"
#include "graph/plan.hpp"
#include "ops/derivatives.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// The parts of a new array. They cover it, and where they overlap the later one wins.
class Assembly {
 public:
  Assembly(DType dtype, const Dims& shape) : output_{dtype, shape} {}

  /// Its first element goes to the index `corner`.
  void place(const Array& part, const Dims& corner) {
    Layout layout = Layout::contiguous(output_.shape);
    layout.shape = part.shape();
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) layout.offset += corner[axis] * layout.strides[axis];
    parts_.push_back(node_view_as(part, output_.dtype));
    places_.push_back(std::move(layout));
    corners_.push_back(corner);
  }

  /// Each part is computed straight into its place.
  Array finish(std::string_view name) && {
    const auto run = [places = std::move(places_)](Invocation& call) {
      for (std::size_t index = 0; index < places.size(); ++index) {
        if (places[index].size() > 0) Plan(call.operand(index)).write(call.output(), places[index]);
      }
    };
    for (const NodeView& part : parts_) {
      if (is_integer(output_.dtype)) output_.bounds = bounds_of(part) | output_.bounds.value_or(bounds_of(part));
    }
    Array result = call({name, run}, parts_, output_);
    if (is_worth_pieces(engine_of(result), result.size(), parts_.size())) {
      std::vector<Piece> pieces;
      pieces.reserve(parts_.size());
      for (std::size_t index = 0; index < parts_.size(); ++index)
        pieces.push_back({index, parts_[index].layout, corners_[index]});
      set_pieces(*node_view(result).node, std::move(pieces));
    }
    return result;
  }

 private:
  Output output_;
  std::vector<NodeView> parts_;
  std::vector<Layout> places_;
  std::vector<Dims> corners_;
};

/// `count` neighbours along an axis of a join, taken from the source's index `first` on, `step` apart.
struct Segment {
  std::int64_t count;
  std::int64_t first;
  std::int64_t step = 1;
};

/// Divides each piece of a gather into segments along an axis, which it has whole so far.
std::vector<Piece> divided(const std::vector<Piece>& pieces, std::size_t axis,
                           std::initializer_list<Segment> segments) {
  std::vector<Piece> parts;
  for (const Piece& piece : pieces) {
    std::int64_t corner = 0;
    for (const auto [count, first, step] : segments) {
      if (count == 0) continue;
      Piece& part = parts.emplace_back(piece);
      part.source.offset += first * piece.source.strides[axis];
      part.source.shape[axis] = count;
      part.source.strides[axis] *= step;
      part.corner[axis] = std::exchange(corner, corner + count);
    }
  }
  return parts;
}

/// A gather's source is its second operand.
std::vector<Piece> as_one_piece(const NodeView& source) {
  return {{1, source.layout, Dims::filled(source.layout.rank(), 0)}};
}

/// None, if a padding is so wide that it goes over the source more than once.
std::vector<Piece> padded_pieces(const NodeView& source, const Dims& before, const Dims& after, PadMode mode) {
  std::vector<Piece> pieces = as_one_piece(source);
  for (std::size_t axis = 0; axis < before.size() && pieces.size() <= max_pieces; ++axis) {
    const std::int64_t length = source.layout.shape[axis];
    const std::int64_t skipped = mode == PadMode::Reflect ? 1 : 0;
    Segment head{before[axis], before[axis] - 1 + skipped, -1};
    Segment tail{after[axis], length - 1 - skipped, -1};
    if (mode == PadMode::Edge) {
      head = {head.count, 0, 0};
      tail = {tail.count, length - 1, 0};
    } else if (std::max(head.count, tail.count) > length - skipped) {
      return {};
    } else if (mode == PadMode::Wrap) {
      head = {head.count, length - head.count};
      tail = {tail.count, 0};
    }
    pieces = divided(pieces, axis, {head, {length, 0}, tail});
  }
  return pieces;
}

/// The positions that a layout maps its elements to. Needs an EngineGuard.
Array positions_of(Engine& engine, const Layout& layout) {
  return array_of(cast_node(positions(engine, layout), DType::Int64));
}

/// 0, 1, 2, ... along one of the array's axes, to be broadcast over the others. Needs an EngineGuard.
Array coordinates(const Array& array, std::size_t axis, std::int64_t count) {
  Dims shape = Dims::filled(array.rank(), 1);
  shape[axis] = count;
  return positions_of(engine_of(array), Layout::contiguous(shape));
}

std::int64_t floor_modulo(std::int64_t value, std::int64_t period) { return (value % period + period) % period; }

/// The coordinate that each element of a padded axis is taken from.
Array pad_origins(const Array& array, std::size_t axis, std::int64_t before, std::int64_t count, PadMode mode) {
  const std::int64_t length = array.shape()[axis];
  if (mode == PadMode::Edge || length == 1) {
    return minimum(maximum(coordinates(array, axis, count) - before, 0), length - 1);
  }
  const auto phases = [&](std::int64_t period) {
    return (coordinates(array, axis, count) + floor_modulo(-before, period)) % period;
  };
  if (mode == PadMode::Wrap) return phases(length);

  // A period walks up the axis and down again. Reflect visits each end once, and Symmetric twice.
  const std::int64_t period = mode == PadMode::Reflect ? 2 * length - 2 : 2 * length;
  const Array phase = phases(period);
  return minimum(phase, (mode == PadMode::Reflect ? period : period - 1) - phase);
}

Dims padded_shape(const Dims& shape, const Dims& before, const Dims& after) {
  if (before.size() != shape.size() || after.size() != shape.size()) {
    fail<ArgumentError>("pad: widths {} and {} do not have one for each axis of shape {}", before, after, shape);
  }
  Dims padded = shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (std::min(before[axis], after[axis]) < 0) {
      fail<ArgumentError>("pad: one of the widths {} and {} is negative", before, after);
    }
    padded[axis] += checked_size({before[axis]}) + checked_size({after[axis]});
  }
  checked_size(padded);
  return padded;
}

}  // namespace

Array concatenate(std::span<const Array> arrays, std::int64_t axis) {
  if (is_any_taped(arrays)) return taped_concatenate(arrays, axis);
  if (arrays.empty()) throw ArgumentError("concatenate needs at least one array");
  const Array& first = arrays.front();
  const std::size_t joined = checked_axis("concatenate", axis, first.rank());
  DType dtype = first.dtype();
  Dims shape = first.shape();
  for (const Array& array : arrays.subspan(1)) {
    check_same_device("concatenate", first, array);
    Dims lengths = array.shape();
    if (lengths.size() == shape.size()) lengths[joined] = shape[joined];
    if (lengths != shape) {
      fail<ShapeError>("concatenate: shapes {} and {} differ in more than axis {}", first.shape(), array.shape(), axis);
    }
    dtype = promote(dtype, array.dtype());
    shape[joined] += array.shape()[joined];
    checked_size(shape);
  }

  const EngineGuard guard(engine_of(first));
  Assembly result(dtype, shape);
  Dims corner = Dims::filled(shape.size(), 0);
  for (const Array& array : arrays) {
    result.place(array, corner);
    corner[joined] += array.shape()[joined];
  }
  return std::move(result).finish("concatenate");
}

Array roll(const Array& array, std::int64_t shift, std::int64_t axis) {
  if (is_taped(array)) {
    return record(untaped([&] { return roll(array, shift, axis); }), array, [shift, axis](const Array& cotangent) {
      return roll(cotangent, -(shift % cotangent.shape()[checked_axis("roll", axis, cotangent.rank())]), axis);
    });
  }
  const std::size_t rolled = checked_axis("roll", axis, array.rank());
  if (array.size() == 0) return array.copy();
  const std::int64_t length = array.shape()[rolled];
  const std::int64_t places = floor_modulo(shift, length);
  if (places == 0) return array.copy();

  const EngineGuard guard(engine_of(array));
  const NodeView source = node_view(array);
  const std::int64_t stride = source.layout.strides[rolled];
  Engine& engine = engine_of(array);
  const Dims& shape = array.shape();
  Layout coordinate = Layout::still(shape);
  coordinate.strides[rolled] = 1;
  NodeView wraps = applied(Op::Less, positions(engine, coordinate), index_constant(engine, places, shape));
  const auto moved = [&](std::int64_t steps) {
    return NodeView{positions(engine, source.layout).node,
                    {shape, source.layout.strides, source.layout.offset + steps * stride}};
  };
  const NodePtr result =
      gather_node(applied(Op::Where, std::move(wraps), moved(length - places), moved(-places)), source.node);
  if (is_worth_pieces(result->engine, result->size(), 2))
    set_pieces(*result, divided(as_one_piece(source), rolled, {{places, length - places}, {length - places, 0}}));
  return array_of(result);
}

Array pad(const Array& array, const Dims& before, const Dims& after, PadMode mode, Scalar value) {
  if (is_taped(array)) return taped_pad(array, before, after, mode, value);
  const Dims shape = padded_shape(array.shape(), before, after);
  const EngineGuard guard(engine_of(array));
  if (mode == PadMode::Constant || product(shape) == 0) {
    Assembly result(array.dtype(), shape);
    result.place(full(shape, mode == PadMode::Constant ? value : 0, array.dtype(), array.device()),
                 Dims::filled(shape.size(), 0));
    result.place(array, before);
    return std::move(result).finish("pad");
  }

  if (array.size() == 0) fail<ShapeError>("pad: shape {} has no element to repeat", array.shape());
  const NodeView source = node_view(array);
  Layout unpadded{shape, source.layout.strides, source.layout.offset};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != array.shape()[axis]) unpadded.strides[axis] = 0;
  }
  Array offsets = positions_of(engine_of(array), unpadded);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == array.shape()[axis]) continue;
    offsets = offsets + pad_origins(array, axis, before[axis], shape[axis], mode) * source.layout.strides[axis];
  }
  const NodePtr result = gather_node(node_view(offsets), source.node);
  if (std::vector<Piece> pieces = padded_pieces(source, before, after, mode);
      !pieces.empty() && is_worth_pieces(result->engine, result->size(), pieces.size()))
    set_pieces(*result, std::move(pieces));
  return array_of(result);
}

}  // namespace curium
