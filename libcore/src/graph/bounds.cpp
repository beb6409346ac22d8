#include "graph/bounds.hpp"

#include <array>

#include "graph/node.hpp"

namespace curium::detail {
namespace {

std::optional<Bounds> exact_bounds(const Node& node) {
  const Edge& last = node.operands.back();
  if (node.kind == Node::Kind::Reduce && finds_position(node.reduction.reducer))
    return Bounds{0, last.layout.size() / node.size() - 1};
  if (is_inexact(last.node->dtype)) return std::nullopt;
  if (node.kind == Node::Kind::Reduce && accumulates(node.reduction.reducer)) {
    const Bounds::Integer count = last.layout.size() / node.size();
    if (node.reduction.reducer != Reducer::Sum) return std::nullopt;
    const Bounds term = bounds_of(last);
    return Bounds{term.least * count, term.greatest * count};
  }
  if (node.kind != Node::Kind::Apply) return bounds_of(last);
  std::array<Bounds, max_arity> operands{};
  for (std::size_t index = 0; index < node.operands.size(); ++index)
    operands.at(index) = bounds_of(node.operands[index]);
  return bounds_of(node.op, std::span(operands).first(node.operands.size()));
}

}  // namespace

Findings& findings_of(Node& node) {
  if (!node.findings) node.findings = std::make_unique<Findings>();
  return *node.findings;
}

Bounds bounds_of(const NodeView& view) {
  const Node& node = *view.node;
  if (node.kind == Node::Kind::Position && view.layout.size() > 0) {
    const Span span = view.layout.span();
    return {span.begin, span.end - 1};
  }
  if (node.kind == Node::Kind::Constant)
    return Bounds::of(std::span(node.constant.bytes).first(bytes_of(1, node.dtype)), node.dtype);
  return node.bounds && !node.buffer.is_exported() ? *node.bounds : Bounds::of(node.dtype);
}

void infer_bounds(Node& node) {
  if (!is_integer(node.dtype) || node.kind == Node::Kind::Call || node.kind == Node::Kind::Routine) return;
  const std::optional<Bounds> exact = exact_bounds(node);
  if (exact && exact->lies_within(Bounds::of(node.dtype))) node.bounds = exact;
}

void forget_bounds(Node& node, const Node* source) {
  node.findings.reset();
  if (node.bounds && source != nullptr && source->bounds && source->dtype == node.dtype) {
    node.bounds = *node.bounds | *source->bounds;
  } else {
    node.bounds.reset();
  }
}

}  // namespace curium::detail
