#pragma once

#include <memory>
#include <span>
#include <vector>

#include "curium/array.hpp"
#include "curium/scalar_code.hpp"

namespace curium {

namespace detail {
struct ScalarRoutine;
}

/// Runs scalar code at each point of a shape, on either device. Copies share the code.
///
/// Its calls take the inputs, which are converted to the types of their registers, and then an array for each memory
/// that is not local. The failure of a point is thrown by the next wait at the latest.
class ScalarKernel {
 public:
  /// Throws ArgumentError for code that is ill formed.
  explicit ScalarKernel(ScalarCode code);

  std::size_t result_count() const;

  /// Pending results, in the shape that the inputs broadcast to. The code may write to local memories alone.
  std::vector<Array> map(std::span<const Operand> arguments) const;

  /// Runs now, once at each index and in no order. The index comes before the given inputs, which are broadcast to the
  /// shape. The code has no results. `device` is used if no argument is an array.
  void for_each_index(const Dims& shape, std::span<const Operand> arguments, Device device = default_device()) const;

 private:
  std::shared_ptr<const detail::ScalarRoutine> routine_;
};

}  // namespace curium
