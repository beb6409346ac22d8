#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "curium/generator.hpp"
#include "ops/random/draw.hpp"

namespace curium::detail {

/// It can fill arrays on any device. Without a seed it takes one from the system, and again in a forked child.
std::unique_ptr<Sequence> philox_sequence(std::optional<std::uint64_t> seed);

/// Of an engine other than Philox, for arrays on that device.
std::unique_ptr<Sequence> library_sequence(const GeneratorOptions& options, Device device);

/// Holds the stream that all devices share. Its lock is taken inside an engine's, which a fork waits for, so no
/// child inherits it locked.
class ProcessStream {
 public:
  explicit ProcessStream(Device device);

  Sequence& sequence() const;
  void restart(std::optional<std::uint64_t> seed) const;

 private:
  EngineGuard guard_;
  std::lock_guard<std::mutex> held_;
};

}  // namespace curium::detail
