#include "graph/readers.hpp"

#include <bit>

#include "graph/node.hpp"

namespace curium::detail {

void Readers::add(Edge& edge) {
  edge.place = Link{&listed_, listed_};
  if (listed_ != nullptr) std::get<Link>(listed_->place).before = &std::get<Link>(edge.place).next;
  listed_ = &edge;
}

void Readers::remove(Edge& edge) {
  if (const auto* link = std::get_if<Link>(&edge.place)) {
    *link->before = link->next;
    if (link->next != nullptr) std::get<Link>(link->next->place).before = link->before;
  } else if (const auto* entry = std::get_if<Sorted::iterator>(&edge.place)) {
    sorted_->erase(*entry);
  }
  edge.place = std::monostate();
}

void Readers::sort_listed() {
  if (!sorted_) sorted_ = std::make_unique<Sorted>();
  while (Edge* const edge = listed_) {
    const Span read = edge->layout.span();
    const auto width = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(read.end - read.begin)));
    const auto entry = sorted_->emplace(std::tuple(width, read.begin, read.end), edge);
    remove(*edge);
    edge->place = entry;
  }
}

std::vector<Edge*> Readers::overlapping(Span span) {
  if (listed_ == nullptr && !sorted_) return {};
  sort_listed();
  std::vector<Edge*> found;
  for (auto group = sorted_->begin(); group != sorted_->end();) {
    const int width = std::get<0>(group->first);
    const auto last = sorted_->lower_bound({width, span.end, 0});
    for (auto entry = sorted_->lower_bound({width, span.begin - (std::int64_t{1} << width), 0}); entry != last;) {
      const auto [same_width, begin, end] = entry->first;
      if (end > span.begin) {
        found.push_back((entry++)->second);
      } else {
        entry = sorted_->lower_bound({same_width, begin, span.begin + 1});  // many may read the same row
      }
    }
    group = sorted_->lower_bound({width + 1, 0, 0});
  }
  return found;
}

}  // namespace curium::detail
