// A routine's integers have 64 bits, as Ruby's do, and a GPU takes two instructions for each operation on those. Most
// stem from indices and lengths, and can be shown to fit in 32.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/kernel.hpp"
#include "types/bounds.hpp"

namespace curium::detail::cuda {

/// What holds for all of a call's Int64 inputs that are constants or positions. The source depends on no more of their
/// values than this.
enum class InputRange : std::uint8_t {
  Coordinates,  ///< from 0 on, and so small that a product of two fits in 32 bits, with room for a sum
  Natural,      ///< from 0 on, and a sum of two fits
  Small,        ///< likewise, of either sign
  Any,
};

InputRange input_range_of(const Kernel& kernel, const ScalarCall& call);

/// The bounds of each register, as a routine's instructions are visited in order.
class RegisterBounds {
 public:
  RegisterBounds(const Kernel& kernel, const ScalarCall& call);

  /// Where the next instruction reads it. It must be an integer or a Bit.
  Bounds of(int number) const;

  /// Whether it is an Int64 whose value there fits in 32 bits.
  bool is_narrow(int number) const;

  /// Whether the next instruction, an Apply, gives the same if its Int64 operands are cut to 32 bits.
  bool may_narrow() const;

  void advance();

 private:
  std::optional<Bounds> value_bounds() const;

  const ScalarCall& call_;
  const ScalarRoutine& routine_;
  std::size_t position_ = 0;
  std::vector<std::size_t> last_set_at_;  ///< the position after the last instruction that sets it
  std::vector<std::optional<Bounds>> bounds_;
};

}  // namespace curium::detail::cuda
