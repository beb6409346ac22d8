// Reads einsum's subscripts into a network.
#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "curium/error.hpp"
#include "ops/einsum/network.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

constexpr std::string_view ellipsis = "...";
constexpr std::string_view arrow = "->";

/// The letters of one operand or of the output.
struct Subscripts {
  std::string letters;
  std::optional<std::size_t> ellipsis_at;
};

/// A letter, or for an axis of the ellipsis, its negative index from the last.
using AxisName = int;

class SubscriptParser {
 public:
  SubscriptParser(std::string_view text, std::span<const Array> operands) : text_(text), operands_(operands) {}

  Network parse() && {
    const std::size_t arrow_at = text_.find(arrow);
    std::string_view rest = text_.substr(0, arrow_at);
    const auto count = static_cast<std::size_t>(std::ranges::count(rest, ',')) + 1;
    if (count != operands_.size())
      refuse(message("are for {} operand{}, not {}", count, count == 1 ? "" : "s", operands_.size()));
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t end = std::min(rest.find(','), rest.size());
      add_input(index, read(rest.substr(0, end)));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    set_output(arrow_at == std::string_view::npos ? implicit_output() : read(text_.substr(arrow_at + arrow.size())));
    return std::move(network_);
  }

 private:
  struct Use {
    std::int64_t label;
    std::size_t operand;  ///< the one that gave the label its length
    int count = 0;
  };

  [[noreturn]] void refuse(const std::string& reason) const {
    fail<ArgumentError>("einsum: the subscripts \"{}\" {}", text_, reason);
  }

  static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

  static std::string shown(AxisName name) {
    return name < 0 ? std::string("the ellipsis") : message("subscript {}", static_cast<char>(name));
  }

  Subscripts read(std::string_view part) const {
    Subscripts subscripts;
    while (!part.empty()) {
      const bool is_ellipsis = part.starts_with(ellipsis);
      if (is_ellipsis) {
        if (subscripts.ellipsis_at) refuse("have two ellipses for one array");
        subscripts.ellipsis_at = subscripts.letters.size();
      } else if (is_letter(part.front())) {
        subscripts.letters.push_back(part.front());
      } else if (part.front() != ' ') {
        refuse(message("have no letter or ellipsis at \"{}\"", part));
      }
      part.remove_prefix(is_ellipsis ? ellipsis.size() : 1);
    }
    return subscripts;
  }

  static std::vector<AxisName> names_of(const Subscripts& subscripts, int ellipsis_rank) {
    std::vector<AxisName> names(subscripts.letters.begin(), subscripts.letters.end());
    for (int back = 1; back <= ellipsis_rank; ++back)
      names.insert(names.begin() + subscripts.ellipsis_at.value_or(0), -back);
    return names;
  }

  void add_input(std::size_t index, const Subscripts& subscripts) {
    const Dims& shape = operands_[index].shape();
    const std::size_t letters = subscripts.letters.size();
    if (subscripts.ellipsis_at ? letters > shape.size() : letters != shape.size())
      refuse(message("have {} letters for operand {}, which has shape {}", letters, index, shape));
    const auto unnamed = static_cast<int>(shape.size() - letters);
    ellipsis_rank_ = std::max(ellipsis_rank_, unnamed);

    const std::vector<AxisName> names = names_of(subscripts, unnamed);
    Dims& labels = network_.inputs.emplace_back();
    for (std::size_t axis = 0; axis < names.size(); ++axis) {
      if (shape[std::ranges::find(names, names[axis]) - names.begin()] != shape[axis])
        fail<ShapeError>("einsum: {} repeats on unequal axes of operand {}, of shape {}", shown(names[axis]), index,
                         shape);
      labels.push_back(label_for(names[axis], index, shape[axis]));
    }
  }

  std::int64_t label_for(AxisName name, std::size_t operand, std::int64_t length) {
    const auto [found, is_new] = uses_.try_emplace(name, Use{std::ssize(network_.lengths), operand});
    Use& use = found->second;
    ++use.count;
    if (is_new) network_.lengths.push_back(length);
    std::int64_t& known = network_.lengths[use.label];
    if (known == 1) {
      known = length;
      use.operand = operand;
    } else if (length != 1 && length != known) {
      fail<ShapeError>("einsum: operands {} and {}, of shapes {} and {}, differ in {} ({} != {})", use.operand, operand,
                       operands_[use.operand].shape(), operands_[operand].shape(), shown(name), known, length);
    }
    return use.label;
  }

  /// The ellipsis, and then the letters that occur once, in ASCII order.
  Subscripts implicit_output() const {
    Subscripts output{"", 0};
    for (const auto& [name, use] : uses_) {
      if (name > 0 && use.count == 1) output.letters.push_back(static_cast<char>(name));
    }
    return output;
  }

  void set_output(const Subscripts& subscripts) {
    if (ellipsis_rank_ > 0 && !subscripts.ellipsis_at)
      refuse("need an ellipsis in the output, for that of the operands");
    for (const AxisName name : names_of(subscripts, ellipsis_rank_)) {
      const auto found = uses_.find(name);
      if (found == uses_.end()) refuse(message("have {} in the output, but in no operand", shown(name)));
      if (set_of(network_.output)[found->second.label]) refuse(message("have {} twice in the output", shown(name)));
      network_.output.push_back(found->second.label);
    }
  }

  std::string_view text_;
  std::span<const Array> operands_;
  Network network_;
  std::map<AxisName, Use> uses_;
  int ellipsis_rank_ = 0;
};

}  // namespace

Network parse_subscripts(std::string_view subscripts, std::span<const Array> operands) {
  if (operands.size() > max_network_operands)
    fail<ArgumentError>("einsum: {} operands are too many; the limit is {}", operands.size(), max_network_operands);
  return SubscriptParser(subscripts, operands).parse();
}

}  // namespace curium::detail
