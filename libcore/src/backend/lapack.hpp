#pragma once

namespace curium::detail {

class Lapack {
 public:
  virtual ~Lapack() = default;
};

}  // namespace curium::detail
