#pragma once

#include <cstdint>
#include <optional>

#include "curium/array.hpp"
#include "graph/claims.hpp"
#include "graph/engine_guard.hpp"
#include "scalar/philox.hpp"
#include "types/shape.hpp"

namespace curium::detail {

class Draw;

/// The bits that one engine gives for one seed, and how far they have been used. It needs an EngineGuard.
class Sequence {
 public:
  virtual ~Sequence() = default;

  virtual std::uint64_t seed() = 0;

  /// Whether its numbers are spread evenly, and not independent. Each result must then rise with one word.
  virtual bool is_quasirandom() const { return false; }

  /// These throw ArgumentError, unless the whole state is a key and a counter.
  virtual scalar::RandomStream position() = 0;
  virtual void move_to(scalar::RandomStream position) = 0;

  /// Throws unless it can fill that shape.
  virtual void begin(const Dims& shape) = 0;
  virtual Array bits(Draw& draw, DType dtype) = 0;
  virtual void commit() = 0;
};

/// One call's use of a sequence. Philox moves on only at `commit`, so a call that fails or is repeated has drawn
/// nothing. The other engines move at once, so check every argument before asking for bits.
class Draw {
 public:
  Draw(Sequence& sequence, const Dims& shape, Device device)
      : sequence_(sequence), shape_(shape), engine_(Engine::of(device)), guard_(engine_) {
    checked_size(shape);
    sequence.begin(shape);
  }

  const Dims& shape() const { return shape_; }
  Engine& engine() const { return engine_; }
  bool is_quasirandom() const { return sequence_.is_quasirandom(); }

  /// For the bits that follow. The sequence must not be quasirandom.
  void resize(const Dims& shape) { shape_ = shape; }

  /// The next part of the sequence, as UInt32 or UInt64.
  Array bits(DType dtype) { return sequence_.bits(*this, dtype); }

  /// For a sequence that is about to move for good.
  void forbid_retry() {
    if (!past_retrying_) past_retrying_.emplace();
  }

  Array commit(Array result) const {
    sequence_.commit();
    return result;
  }

 private:
  Sequence& sequence_;
  Dims shape_;
  Engine& engine_;
  EngineGuard guard_;
  ClaimScope exclusive_{ClaimScope::Exclusive{}};  ///< a guest might draw from the same sequence
  std::optional<PastRetrying> past_retrying_;
};

}  // namespace curium::detail
