#pragma once

namespace curium::detail {

class RandomEngines {
 public:
  virtual ~RandomEngines() = default;
};

}  // namespace curium::detail
