#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace curium::detail {

/// The text of each item, with the separator between them.
template <class Items, class Text = std::identity>
std::string joined(const Items& items, std::string_view separator, Text text = {}) {
  std::string result;
  std::string_view before;
  for (const auto& item : items) {
    result.append(before).append(std::invoke(text, item));
    before = separator;
  }
  return result;
}

}  // namespace curium::detail
