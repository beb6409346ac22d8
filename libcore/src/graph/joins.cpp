#include "graph/joins.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>

#include "graph/materialization.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// How the elements that a layout reads lie to one piece.
struct Overlap {
  bool is_empty = false;
  bool is_whole = true;  ///< all of them are in the piece
  std::optional<Cut> cut = {};
};

/// Where a coordinate passes from below `border` to it or back, if it moves along one axis of the loop nest alone.
std::optional<Cut> crossing_of(const Layout& coordinate, std::int64_t border) {
  std::optional<Cut> cut;
  for (std::size_t axis = 0; axis < coordinate.rank(); ++axis) {
    const std::int64_t step = coordinate.strides[axis];
    if (coordinate.shape[axis] == 1 || step == 0) continue;
    if (cut) return std::nullopt;
    cut = Cut{axis, step > 0 ? divide_up(border - coordinate.offset, step) : (coordinate.offset - border) / -step + 1};
  }
  return cut;
}

Overlap overlap_of(const Node& join, const Piece& piece, const Layout& layout) {
  Overlap overlap;
  for (std::size_t axis = 0; axis < join.shape.size(); ++axis) {
    const std::int64_t begin = piece.corner[axis];
    const std::int64_t end = begin + piece.source.shape[axis];
    if (begin == 0 && end == join.shape[axis]) continue;
    Layout along_axis = Layout::still(join.shape);
    along_axis.strides[axis] = 1;
    const std::optional<Layout> coordinate = compose(layout, along_axis);
    if (!coordinate) return {.is_whole = false};
    const Span read = coordinate->span();
    if (read.end <= begin || read.begin >= end) return {.is_empty = true};
    if (read.begin >= begin && read.end <= end) continue;
    overlap.is_whole = false;
    if (!overlap.cut) overlap.cut = crossing_of(*coordinate, read.begin < begin ? begin : end);
  }
  return overlap;
}

}  // namespace

bool is_worth_pieces(const Engine& engine, std::int64_t size, std::size_t count) {
  return count <= max_pieces && size >= 2 * engine.capabilities.points_per_launch && !is_eager();
}

void set_pieces(Node& join, std::vector<Piece> pieces) {
  if (join.is_stored()) return;
  std::erase_if(pieces, [](const Piece& piece) { return piece.source.size() == 0; });
  // A gather by offsets is costly, but its pieces cost only what their source does.
  if (join.kind == Node::Kind::Gather) join.cost.costly = join.operands[1].node->cost.costly;
  join.cost.has_joins = true;
  join.pieces = std::make_shared<const std::vector<Piece>>(std::move(pieces));
}

std::variant<std::monostate, NodeView, Cut> piece_at(const Node& join, const Layout& layout) {
  for (const Piece& piece : std::views::reverse(*join.pieces)) {
    const Overlap overlap = overlap_of(join, piece, layout);
    if (overlap.is_empty) continue;
    if (overlap.cut) return *overlap.cut;
    if (!overlap.is_whole) break;

    // The piece's strides, carried on over the whole join.
    Layout extended{join.shape, piece.source.strides, piece.source.offset};
    for (std::size_t axis = 0; axis < extended.rank(); ++axis)
      extended.offset -= piece.corner[axis] * extended.strides[axis];
    if (auto source = compose(layout, extended)) return NodeView{join.operands[piece.operand].node, std::move(*source)};
    break;
  }
  return {};
}

}  // namespace curium::detail
