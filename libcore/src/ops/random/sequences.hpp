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

}  // namespace curium::detail
