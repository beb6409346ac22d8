// Moves an array's elements between a file and a device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "curium/array.hpp"
#include "graph/engine_guard.hpp"
#include "ops/io/array_header.hpp"
#include "support/file.hpp"

namespace curium::detail {

/// The result is contiguous. The header has passed `checked_bytes`.
Array read_elements(Input& file, const ArrayHeader& header, Device device);

/// An array's bytes in row-major order, brought to the host a piece at a time.
class ElementPieces {
 public:
  explicit ElementPieces(const Array& array);

  /// Valid until the next call, and empty at the end.
  std::span<const std::byte> next();

 private:
  EngineGuard guard_;  // so that no write comes between two pieces
  Array flat_;
  std::int64_t done_ = 0;  ///< elements
  std::vector<std::byte> buffer_;
};

void write_elements(ReplacementFile& file, const Array& array);

}  // namespace curium::detail
