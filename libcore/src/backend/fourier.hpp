#pragma once

namespace curium::detail {

class Fourier {
 public:
  virtual ~Fourier() = default;
};

}  // namespace curium::detail
