#pragma once

#include <cstdint>
#include <mutex>

#include "curium/array.hpp"
#include "graph/entry.hpp"
#include "scalar/philox.hpp"

namespace curium::detail {

/// One call's use of the process's stream. The stream moves on only at `commit`, so a call that fails or is
/// repeated has drawn nothing.
class Draw {
 public:
  Draw(const Dims& shape, Device device);

  /// The next part of the stream, as UInt32 or UInt64. Each starts at a new counter.
  Array bits(DType dtype);

  Array commit(Array result) const;

 private:
  Dims shape_;
  Engine& engine_;
  Entry entry_;
  std::lock_guard<std::mutex> held_;
  scalar::RandomStream stream_;
};

}  // namespace curium::detail
