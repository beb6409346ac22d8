#pragma once

#include <cstdint>

#include "curium/dtype.hpp"
#include "ops/reducer_rules.hpp"
#include "scalar/passes.hpp"

namespace curium::detail {

using scalar::Lines;
using scalar::ScanPass;
using scalar::SelectPass;

/// A device's passes that cannot be fused, because each result depends on many elements. They work on
/// dense memory that is not empty, allocate none, and count their own launches.
class Algorithms {
 public:
  virtual ~Algorithms() = default;

  /// The length of the chunks that a scan should cut these lines into. It settles the order of
  /// summation, so it depends on nothing else.
  virtual std::int64_t chunk_length(const Lines& lines) const = 0;

  /// `reducer` is Sum or Product.
  virtual void scan(Reducer reducer, DType dtype, const ScanPass& pass) = 0;

  virtual void select(DType position_type, const SelectPass& pass) = 0;
};

}  // namespace curium::detail
