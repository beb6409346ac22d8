#include "graph/readers.hpp"

#include <bit>

#include "graph/node.hpp"

namespace curium::detail {

void Readers::add(Edge& edge) {
  listed_.push_back(&edge);
  edge.place = listed_.size() - 1;
}

void Readers::remove(Edge& edge) {
  if (const auto* index = std::get_if<std::size_t>(&edge.place)) {
    listed_[*index] = listed_.back();
    listed_[*index]->place = *index;
    listed_.pop_back();
  } else if (const auto* entry = std::get_if<Sorted::iterator>(&edge.place)) {
    sorted_.erase(*entry);
  }
  edge.place = std::monostate();
}

std::vector<Edge*> Readers::overlapping(Span span) {
  for (; !listed_.empty(); listed_.pop_back()) {
    Edge* const edge = listed_.back();
    const Span read = edge->layout.span();
    const auto width = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(read.end - read.begin)));
    edge->place = sorted_.emplace(std::tuple(width, read.begin, read.end), edge);
  }

  std::vector<Edge*> found;
  for (auto group = sorted_.begin(); group != sorted_.end();) {
    const int width = std::get<0>(group->first);
    const auto last = sorted_.lower_bound({width, span.end, 0});
    for (auto entry = sorted_.lower_bound({width, span.begin - (std::int64_t{1} << width), 0}); entry != last;) {
      const auto [same_width, begin, end] = entry->first;
      if (end > span.begin) {
        found.push_back((entry++)->second);
      } else {
        entry = sorted_.lower_bound({same_width, begin, span.begin + 1});  // many may read the same row
      }
    }
    group = sorted_.lower_bound({width + 1, 0, 0});
  }
  return found;
}

}  // namespace curium::detail
