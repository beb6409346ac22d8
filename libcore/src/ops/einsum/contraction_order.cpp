// Chooses the pairs in which a network is contracted. The choice follows from the shapes alone, so results repeat.
#include <bit>
#include <cmath>
#include <tuple>

#include "ops/einsum/network.hpp"

namespace curium::detail {
namespace {

/// The exhaustive search tries about 3^n / 2 pairs.
constexpr std::size_t most_searched_operands = 8;

/// A bit for each operand that a term has been made from.
using OperandSet = std::uint64_t;

class OrderSearch {
 public:
  OrderSearch(std::span<const LabelSet> inputs, const LabelSet& output, std::span<const std::int64_t> lengths)
      : count_(inputs.size()), output_(output), lengths_(lengths), holders_(lengths.size()) {
    for (std::size_t label = 0; label < lengths.size(); ++label) {
      for (std::size_t operand = 0; operand < count_; ++operand)
        holders_[label] |= inputs[operand][label] ? OperandSet{1} << operand : 0;
    }
  }

  /// Finds the cheapest way to make each subset's term from those of its two parts.
  std::vector<ContractionStep> exhaustive() && {
    const OperandSet everything = (OperandSet{1} << count_) - 1;
    std::vector<LabelSet> labels(everything + 1);
    std::vector<double> costs(everything + 1);
    splits_.resize(everything + 1);
    for (OperandSet subset = 1; subset <= everything; ++subset) {
      labels[subset] = labels_of(subset);
      for (OperandSet part = (subset - 1) & subset; part > (subset ^ part); part = (part - 1) & subset) {
        const OperandSet other = subset ^ part;
        const LabelSet walked = labels[part] | labels[other];
        // A step that sums nothing also stores a factor for the next, so it loses a tie.
        const double cost = costs[part] + costs[other] + elements_in(walked) * (walked == labels[subset] ? 2 : 1);
        if (splits_[subset] != 0 && cost > costs[subset]) continue;
        costs[subset] = cost;
        splits_[subset] = part;
      }
    }
    add_steps(everything);
    return std::move(steps_);
  }

  /// Each step takes the pair that shrinks the network most. Outer products come last.
  std::vector<ContractionStep> greedy() && {
    std::vector<Candidate> terms;
    terms.reserve(count_);
    for (std::size_t operand = 0; operand < count_; ++operand)
      terms.push_back(candidate(operand, OperandSet{1} << operand));
    while (terms.size() > 1) {
      const auto [first, second] = best_pair(terms);
      terms[first] = candidate(add_step(terms[first].number, terms[second].number),
                               terms[first].operands | terms[second].operands);
      terms.erase(terms.begin() + second);
    }
    return std::move(steps_);
  }

 private:
  struct Candidate {
    std::size_t number;
    OperandSet operands;
    LabelSet labels;
    double size;
  };

  /// Those that the output or another operand still needs.
  LabelSet labels_of(OperandSet subset) const {
    LabelSet labels;
    for (std::size_t label = 0; label < holders_.size(); ++label)
      labels[label] = (holders_[label] & subset) != 0 && (output_[label] || (holders_[label] & ~subset) != 0);
    return labels;
  }

  double elements_in(const LabelSet& labels) const {
    double size = 1;
    for (std::size_t label = 0; label < lengths_.size(); ++label) size *= labels[label] ? lengths_[label] : 1;
    return size;
  }

  Candidate candidate(std::size_t number, OperandSet operands) const {
    const LabelSet labels = labels_of(operands);
    return {number, operands, labels, elements_in(labels)};
  }

  ContractionStep best_pair(std::span<const Candidate> terms) const {
    ContractionStep best{0, 1};
    std::tuple least{true, HUGE_VAL, HUGE_VAL};
    for (std::size_t second = 1; second < terms.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const Candidate& a = terms[first];
        const Candidate& b = terms[second];
        const bool is_outer = (a.labels & b.labels).none();
        if (is_outer && !std::get<0>(least)) continue;
        const double growth = elements_in(labels_of(a.operands | b.operands)) - a.size - b.size;
        if (const std::tuple score{is_outer, growth, elements_in(a.labels | b.labels)}; score < least) {
          least = score;
          best = {first, second};
        }
      }
    }
    return best;
  }

  /// These two return the number of the term that results.
  std::size_t add_step(std::size_t first, std::size_t second) {
    steps_.emplace_back(first, second);
    return count_ + steps_.size() - 1;
  }

  std::size_t add_steps(OperandSet subset) {
    if (std::has_single_bit(subset)) return std::countr_zero(subset);
    const std::size_t first = add_steps(subset ^ splits_[subset]);
    return add_step(first, add_steps(splits_[subset]));
  }

  std::size_t count_;
  LabelSet output_;
  std::span<const std::int64_t> lengths_;
  std::vector<OperandSet> holders_;  ///< of each label
  std::vector<OperandSet> splits_;   ///< for each subset, the part that has its last operand
  std::vector<ContractionStep> steps_;
};

}  // namespace

std::vector<ContractionStep> contraction_order(std::span<const LabelSet> inputs, const LabelSet& output,
                                               std::span<const std::int64_t> lengths) {
  OrderSearch search(inputs, output, lengths);
  return inputs.size() <= most_searched_operands ? std::move(search).exhaustive() : std::move(search).greedy();
}

}  // namespace curium::detail
