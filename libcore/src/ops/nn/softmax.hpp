#pragma once

#include "curium/array.hpp"

namespace curium::detail {

/// What a softmax along one axis is made of, in at least single precision. The axis must not be empty.
struct SoftmaxTerms {
  SoftmaxTerms(const Array& logits, std::int64_t axis);

  Array top;      ///< the greatest logit, which counts as a constant
  Array shifted;  ///< the logits less that, so that no exponential overflows
  Array weights;  ///< their exponentials
  Array total;
};

}  // namespace curium::detail
