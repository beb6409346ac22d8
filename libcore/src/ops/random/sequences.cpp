#include "ops/random/sequences.hpp"

#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <utility>

#include "array/trace_state.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/shaping.hpp"
#include "device/random_engines.hpp"
#include "graph/build.hpp"
#include "runtime/command.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

std::uint64_t entropy() {
  std::random_device system;
  return std::uniform_int_distribution<std::uint64_t>()(system);
}

/// Where a Philox stream has got to. Recordings share it with its sequence.
class PhiloxState final : public RandomSource {
 public:
  explicit PhiloxState(std::optional<std::uint64_t> seed) { restart(seed); }

  void restart(std::optional<std::uint64_t> seed, std::uint64_t counter = 0) {
    next_ = {seed.value_or(0), counter};
    is_seeded_ = seed.has_value();
    owner_ = 0;
  }

  scalar::RandomStream& next() {
    if (!is_seeded_ && owner_ != getpid()) {
      next_ = {entropy(), 0};
      owner_ = getpid();
    }
    return next_;
  }

  scalar::RandomStream take(std::uint64_t counters) override {
    const std::lock_guard held(mutex);
    const scalar::RandomStream first = next();
    next_.first_counter += counters;
    return first;
  }

  std::mutex mutex;  ///< for the process's stream, which every device draws from

 private:
  scalar::RandomStream next_{};
  bool is_seeded_ = false;
  pid_t owner_ = 0;  ///< the process that an unseeded stream was made for
};

class PhiloxSequence final : public Sequence {
 public:
  explicit PhiloxSequence(std::optional<std::uint64_t> seed) : state_(std::make_shared<PhiloxState>(seed)) {
    if (!seed) refuse_in_trace("making a generator with no seed", "make it before the call");
  }

  PhiloxState& state() const { return *state_; }
  std::uint64_t seed() override { return state_->next().key; }

  scalar::RandomStream position() override { return state_->next(); }
  void move_to(scalar::RandomStream position) override { state_->restart(position.key, position.first_counter); }

  void begin(const Dims& /*shape*/) override {
    const TraceState::Parameter* const recorded = parameter();
    drawn_to_ = recorded != nullptr ? scalar::RandomStream{0, recorded->counters} : state_->next();
  }

  /// Each part starts at a new counter.
  Array bits(Draw& draw, DType dtype) override {
    const NodePtr node = random_node(draw.engine(), drawn_to_, dtype, draw.shape());
    if (const auto* const recorded = parameter(); recorded != nullptr && !node->is_stored())
      node->buffer = Buffer::standing_for(draw.engine(), recorded->buffer);
    drawn_to_.first_counter += divide_up(node->bytes(), sizeof(scalar::RandomBlock));
    return array_of(node);
  }

  void commit() override {
    TraceState::Parameter* const recorded = parameter();
    (recorded != nullptr ? recorded->counters : state_->next().first_counter) = drawn_to_.first_counter;
  }

 private:
  /// Null, unless a trace is active and the sequence outlasts it.
  TraceState::Parameter* parameter() const {
    TraceState* const trace = TraceState::active();
    return trace != nullptr && trace->number() != made_in_ ? &trace->parameter_for(state_) : nullptr;
  }

  std::shared_ptr<PhiloxState> state_;
  scalar::RandomStream drawn_to_{};
  std::uint64_t made_in_ = TraceState::active() != nullptr ? TraceState::active()->number() : 0;
};

/// Never destroyed: threads may draw during exit.
PhiloxSequence& shared_sequence() {
  static PhiloxSequence* const sequence = [] {
    const Recorder::Activation outside(nullptr);
    return new PhiloxSequence(std::nullopt);
  }();
  return *sequence;
}

/// An engine whose state a library keeps on the device.
class LibrarySequence : public Sequence {
 public:
  LibrarySequence(Engine& engine, const GeneratorOptions& options)
      : engine_(engine),
        seed_(options.seed ? *options.seed : entropy()),
        kind_(options.engine),
        turn_(array_of(allocate_node(engine, DType::Bit, {}))),
        source_(engine.backend().random_engines().start(options.engine, seed_, options.dimensions)) {}

  ~LibrarySequence() override {
    engine_.lock().without_waiting([turn = std::move(turn_), source = std::move(source_)] {});
  }
  LibrarySequence(const LibrarySequence&) = delete;
  LibrarySequence& operator=(const LibrarySequence&) = delete;

  std::uint64_t seed() override { return seed_; }
  scalar::RandomStream position() override { refuse_state(); }
  void move_to(scalar::RandomStream /*position*/) override { refuse_state(); }
  void begin(const Dims& /*shape*/) override {}
  Array bits(Draw& draw, DType dtype) override { return words(draw, dtype, draw.shape()); }
  void commit() override {}

 protected:
  RandomEngine kind() const { return kind_; }
  DType word() const { return word_type(kind_); }

  /// An element that is wider than a word takes two.
  Array words(Draw& draw, DType dtype, const Dims& shape) {
    const NodePtr node = allocate_node(engine_, dtype, shape);
    const std::int64_t count = node->bytes() / bytes_of(1, word());
    for (std::int64_t done = 0; done < count; done += max_fill_words) {
      draw.forbid_retry();
      fill(node->buffer.start() + bytes_of(done, word()), std::min(count - done, max_fill_words));
    }
    return array_of(node);
  }

 private:
  [[noreturn]] void refuse_state() const {
    fail<ArgumentError>("cuRAND keeps the state of {} to itself; that of philox can be saved and restored", kind_);
  }

  void fill(BufferRef destination, std::int64_t count) {
    const auto describe = [kind = kind_, bytes = bytes_of(count, word())] { return Work{message("{}", kind), bytes}; };
    const auto issue = [source = source_, count](CallContext& context) { source->fill(context.at(0), count); };
    submit(engine_, {{writes(destination), writes(first_element(node_view(turn_)))},
                     LibraryCall{describe, issue, digest_of(source_.get()), /*is_capturable=*/false,
                                 /*has_side_effects=*/true}});
  }

  Engine& engine_;
  std::uint64_t seed_;
  RandomEngine kind_;
  Array turn_;  ///< stands for the state, so that the streams that use it take turns
  std::shared_ptr<WordSource> source_;
};

class SobolSequence final : public LibrarySequence {
 public:
  SobolSequence(Engine& engine, const GeneratorOptions& options)
      : LibrarySequence(engine, options), dimensions_(options.dimensions) {}

  bool is_quasirandom() const override { return true; }

  void begin(const Dims& shape) override {
    refuse_in_trace("a draw from a Sobol engine", "pass its points as an argument");
    if (dimensions_ > 1 && (shape.empty() || shape.back() != dimensions_)) {
      fail<ShapeError>("{}: the last axis of shape {} must have one element for each of the {} dimensions", kind(),
                       shape, dimensions_);
    }
    constexpr std::int64_t narrow_period = std::int64_t{1} << 32;
    if (word() == DType::UInt32 && points_drawn_ + product(shape) / dimensions_ > narrow_period) {
      fail<RangeError>("{}: shape {} after {} points would pass the 2^32 that it has; use a 64-bit Sobol engine",
                       kind(), shape, points_drawn_);
    }
  }

  /// One word for each element, whose high bits it keeps.
  Array bits(Draw& draw, DType dtype) override {
    Array points = next_points(draw, product(draw.shape()) / dimensions_);
    if (kind() == RandomEngine::ScrambledSobol32 || kind() == RandomEngine::ScrambledSobol64) {
      // cuRAND has one scrambling. Flipping bits by the seed keeps the points as even, and makes each one uniform.
      points = points ^ array_of(random_node(draw.engine(), {seed(), 0}, word(), {dimensions_}));
    }
    if (dtype != word()) points = dtype == DType::UInt64 ? points.cast(dtype) << 32 : (points >> 32).cast(dtype);
    return reshape(points.copy(), draw.shape());
  }

 private:
  /// A row for each. A fill gives a row for each dimension, so those of several fills are joined.
  Array next_points(Draw& draw, std::int64_t count) {
    const std::int64_t most = dimensions_ == 1 ? count : max_fill_words / dimensions_;
    if (count <= most) {
      const Array coordinates = words(draw, word(), {dimensions_, count});
      points_drawn_ += count;
      return transpose(coordinates);
    }
    Array points = array_of(allocate_node(draw.engine(), word(), {count, dimensions_}));
    for (std::int64_t first = 0; first < count; first += most) {
      const std::int64_t part = std::min(most, count - first);
      points[{Range{first, first + part - 1}, all}].assign(next_points(draw, part));
    }
    return points;
  }

  std::int64_t dimensions_;
  std::int64_t points_drawn_ = 0;
};

}  // namespace

std::unique_ptr<Sequence> philox_sequence(std::optional<std::uint64_t> seed) {
  return std::make_unique<PhiloxSequence>(seed);
}

ProcessStream::ProcessStream(Device device) : guard_(Engine::of(device)), held_(shared_sequence().state().mutex) {}
Sequence& ProcessStream::sequence() const { return shared_sequence(); }
void ProcessStream::restart(std::optional<std::uint64_t> seed) const { shared_sequence().state().restart(seed); }

std::unique_ptr<Sequence> library_sequence(const GeneratorOptions& options, Device device) {
  refuse_in_trace("starting one of cuRAND's engines", "make the generator before the call");
  Engine& engine = Engine::of(device);
  const EngineGuard guard(engine);
  if (is_quasirandom(options.engine)) return std::make_unique<SobolSequence>(engine, options);
  return std::make_unique<LibrarySequence>(engine, options);
}

}  // namespace curium::detail
