// A join is a concatenation, a padding or a roll: a few boxes, each a strided view of an operand.
//
// A map that reads a join is cut at the boxes' borders. Each part is then a plain strided kernel, with vector loads and
// no arithmetic on offsets, and it fuses with whatever makes the operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "graph/node.hpp"

namespace curium::detail {

/// A box of a join's elements that is a strided view of one operand. Where pieces overlap, the later one wins.
struct Piece {
  std::size_t operand;
  Layout source;  ///< in the operand's node
  Dims corner;    ///< the index of its first element in the join
};

/// Enough for the faces, edges and corners of a box in three dimensions.
inline constexpr std::size_t max_pieces = 27;

/// Whether a join of that size would pay for the launches that its pieces cost.
bool is_worth_pieces(const Engine& engine, std::int64_t size, std::size_t count);

/// Says that a new Gather or Call node is also these pieces, which cover it.
void set_pieces(Node& join, std::vector<Piece> pieces);

/// Divides a loop nest before an index of one axis.
struct Cut {
  std::size_t axis;
  std::int64_t index;
};

/// What `layout` reads of a join: a view of one operand; or, if it reads several, where to cut the loop nest; or
/// nothing, if no cut would part them.
std::variant<std::monostate, NodeView, Cut> piece_at(const Node& join, const Layout& layout);

}  // namespace curium::detail
