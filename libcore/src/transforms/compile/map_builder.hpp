#pragma once

#include <functional>
#include <vector>

#include "runtime/recording/command_list.hpp"

namespace curium::detail {

/// Whether an access of one strided map names the same element at each point as that of another with its loop nest.
bool is_same_place(const RecordedCommand& a, std::size_t a_use, const RecordedCommand& b, std::size_t b_use);

/// Each output of a strided map, with the first one first.
std::vector<ExtraOutput> outputs_of(const Kernel& kernel);

/// Makes one strided map of several with one loop nest. It computes what they share once, and takes what one reads of
/// an earlier one's outputs from its registers.
class MapBuilder {
 public:
  using Filter = std::function<bool(const RecordedUse& output)>;

  explicit MapBuilder(const Dims& shape);

  /// Adds the outputs that pass the filter, and the steps that lead to them.
  void add(const RecordedCommand& map, const Filter& is_wanted = nullptr);
  /// There must be an output.
  RecordedCommand finish() &&;

 private:
  std::uint16_t add_step(const RecordedCommand& map, Step step);
  std::uint16_t add_access(const RecordedCommand& map, std::size_t use);
  bool is_same_step(const Step& own, const RecordedCommand& map, const Step& step) const;

  RecordedCommand built_;
  Kernel& kernel_;
  std::vector<ExtraOutput> outputs_;
};

}  // namespace curium::detail
