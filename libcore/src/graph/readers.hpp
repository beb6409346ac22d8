#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <variant>
#include <vector>

#include "types/layout.hpp"

namespace curium::detail {

struct Edge;

/// The edges that read one node, searchable by position. Most nodes are never written to, so an edge
/// is only listed at first, and sorted when a write comes.
class Readers {
  /// By the width of the span, as a power of two, and then by its start and end: within one width, the spans
  /// that can reach a position start in a known range.
  using Sorted = std::multimap<std::tuple<int, std::int64_t, std::int64_t>, Edge*>;

  /// A place in a list that runs through the edges themselves.
  struct Link {
    Edge** before;  ///< the pointer to this edge
    Edge* next;
  };

 public:
  /// Where an edge is held: nowhere, in the list, or in the map.
  using Place = std::variant<std::monostate, Link, Sorted::iterator>;

  Readers() = default;
  Readers(const Readers&) = delete;
  Readers& operator=(const Readers&) = delete;

  void add(Edge& edge);
  void remove(Edge& edge);
  std::vector<Edge*> overlapping(Span span);

 private:
  void sort_listed();

  Edge* listed_ = nullptr;
  std::unique_ptr<Sorted> sorted_;
};

}  // namespace curium::detail
