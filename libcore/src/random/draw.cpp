#include "random/draw.hpp"

#include <unistd.h>

#include <random>

#include "array/shape.hpp"
#include "array/view.hpp"
#include "curium/random.hpp"
#include "graph/build.hpp"

namespace curium {
namespace {

struct ProcessStream {
  std::mutex mutex;
  scalar::RandomStream next{};
  bool is_seeded = false;
  pid_t owner = 0;  ///< the process that an unseeded stream was made for

  void restart(std::optional<std::uint64_t> seed) {
    std::random_device entropy;
    next = {seed ? *seed : std::uniform_int_distribution<std::uint64_t>()(entropy), 0};
    is_seeded = seed.has_value();
    owner = getpid();
  }
};

constinit ProcessStream process_stream;

}  // namespace

void seed(std::optional<std::uint64_t> value) {
  const std::lock_guard held(process_stream.mutex);
  process_stream.restart(value);
}

namespace detail {

Draw::Draw(const Dims& shape, Device device)
    : shape_(shape), engine_(Engine::of(device)), entry_(engine_), held_(process_stream.mutex) {
  checked_size(shape);
  if (!process_stream.is_seeded && process_stream.owner != getpid()) process_stream.restart(std::nullopt);
  stream_ = process_stream.next;
}

Array Draw::bits(DType dtype) {
  const NodePtr node = random_node(engine_, stream_, dtype, shape_);
  stream_.first_counter += divide_up(node->bytes(), sizeof(scalar::RandomBlock));
  return array_of(node);
}

Array Draw::commit(Array result) const {
  process_stream.next = stream_;
  return result;
}

}  // namespace detail
}  // namespace curium
