#include "array/host_pages.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/command.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// Fetching this much takes about as long as fetching one element does.
constexpr std::int64_t page_bytes = std::int64_t{1} << 16;
constexpr std::size_t max_pages = 1024;

}  // namespace

Element HostPages::read(const Node& node, std::int64_t position) {
  Element element;
  const std::span<std::byte> bytes = std::span(element.bytes).first(size_of(node.dtype));
  const std::int64_t first_byte = bytes_of(position, node.dtype);
  // Other code may change an exported buffer between two reads.
  if (node.engine.capabilities.has_host_memory || node.buffer.is_exported()) {
    download(node.engine, bytes, node.buffer.start() + first_byte);
    return element;
  }

  const std::int64_t number = first_byte / page_bytes;
  auto page = pages_.find(number);
  if (page == pages_.end()) {
    std::vector<std::byte> copy(std::min(page_bytes, node.bytes() - number * page_bytes));
    download(node.engine, copy, node.buffer.start() + number * page_bytes);
    if (pages_.size() == max_pages) clear();
    page = pages_.emplace(number, std::move(copy)).first;
  }
  std::copy_n(page->second.begin() + first_byte % page_bytes, bytes.size(), bytes.begin());
  return element;
}

void HostPages::update(const Node& node, std::int64_t position, const Element& value) {
  const std::int64_t first_byte = bytes_of(position, node.dtype);
  if (const auto page = pages_.find(first_byte / page_bytes); page != pages_.end()) {
    std::copy_n(value.bytes.begin(), size_of(node.dtype), page->second.begin() + first_byte % page_bytes);
  }
}

}  // namespace curium::detail
