#pragma once

namespace curium::detail {

class Programs {
 public:
  virtual ~Programs() = default;
};

}  // namespace curium::detail
