#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace curium::detail {

class Engine;

/// Device memory that counts against its engine's budget. Made and destroyed under the engine's lock.
class Block {
 public:
  Block() = default;
  Block(Engine& engine, std::int64_t bytes);

  std::byte* data() const { return memory_.get(); }

 private:
  struct Release {
    Engine* engine;
    std::int64_t bytes;
    void operator()(std::byte* data) const;
  };

  std::unique_ptr<std::byte, Release> memory_{nullptr, Release{nullptr, 0}};
};

}  // namespace curium::detail
