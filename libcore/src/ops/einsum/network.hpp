// A tensor network: arrays whose axes have labels. Axes with one label are walked together, and a label that the
// output lacks is summed over.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "curium/array.hpp"
#include "curium/dot.hpp"

namespace curium::detail {

inline constexpr std::size_t max_network_operands = 64;

/// Room for each letter in either case, and for the axes of an ellipsis.
inline constexpr std::size_t max_labels = 52 + max_rank;

using LabelSet = std::bitset<max_labels>;

inline LabelSet set_of(const Dims& labels) {
  LabelSet set;
  for (const std::int64_t label : labels) set.set(label);
  return set;
}

/// Labels count from 0.
struct Network {
  std::vector<Dims> inputs;           ///< a label for each axis of each operand
  Dims output;                        ///< none of them twice
  std::vector<std::int64_t> lengths;  ///< of each label; an operand's axis may have length 1 instead
};

/// Throws unless the subscripts are well formed, and fit the operands.
Network parse_subscripts(std::string_view subscripts, std::span<const Array> operands);

/// Two terms to contract. The operands are numbered first, and then each step's result.
using ContractionStep = std::pair<std::size_t, std::size_t>;

/// The steps that leave one term.
std::vector<ContractionStep> contraction_order(std::span<const LabelSet> inputs, const LabelSet& output,
                                               std::span<const std::int64_t> lengths);

/// A new array, with an axis for each label of the output.
Array contract(std::string_view operation, const Network& network, std::span<const Array> operands,
               Precision precision);

}  // namespace curium::detail
