// One pass over data, as the planner hands it to a back end.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "curium/dims.hpp"
#include "curium/op.hpp"
#include "ir/scalar_routine.hpp"
#include "support/integers.hpp"
#include "support/recycler.hpp"
#include "types/element_types.hpp"
#include "types/op_rules.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail {

/// A smaller kernel is over too soon to be worth a variant that suits its lengths, or a second stage.
inline constexpr std::int64_t least_tuned_size = std::int64_t{1} << 20;

/// An axis of up to this length, such as the coordinates of a point, fits in a thread's registers.
inline constexpr std::int64_t max_short_axis = 4;

/// The base of an access to memory until its kernel is submitted, which binds it to a buffer.
alignas(Element) inline std::byte unbound_memory;

/// Maps each point of the loop nest to element `offset + point . strides` of `base`.
struct Access {
  std::byte* base;
  DType dtype;
  std::int64_t offset;
  Dims strides;
  bool is_padded = false;  ///< a GPU may load all of any aligned 16 bytes that hold one of its elements

  std::byte* first() const { return base + bytes_of(offset, dtype); }
};

/// One value that is computed at each point.
struct Step {
  enum class Kind : std::uint8_t {
    Load,      ///< the element that access `slot` maps the point to
    Position,  ///< the position that access `slot` maps the point to, which has no base
    Random,    ///< as Load, from the RandomStream in constant `stream` instead of a base
    Constant,  ///< constant `slot`
    Gather,    ///< the element of access `slot`'s base at the position that input 0 gives
    Cast,      ///< input 0, converted
    Apply,     ///< `op` of the inputs
    Reduce,    ///< inner reduction `slot` of input 0
    Routine,   ///< the first result of scalar call `slot`, which lists the inputs
    Result,    ///< result `slot` of the Routine step that is input 0
  };

  Kind kind;
  DType dtype;
  Op op = {};
  std::uint16_t slot = 0;
  std::uint16_t stream = 0;
  bool loads_stream = false;  ///< `stream` is an access that holds the RandomStream, which can then change in a graph
  std::array<std::uint16_t, max_arity> inputs = {};  ///< earlier steps

  bool is_read_in_vectors() const { return kind == Kind::Load || kind == Kind::Random; }

  std::span<const std::uint16_t> used_inputs() const {
    if (kind == Kind::Apply) return {inputs.data(), rule_of(op).arity};
    const bool has_one = kind == Kind::Gather || kind == Kind::Cast || kind == Kind::Reduce || kind == Kind::Result;
    return {inputs.data(), has_one ? 1U : 0U};
  }
};

/// Reduces the trailing axes of a loop nest. With the nest's lengths, this is all that may decide the
/// order of summation: the accesses can differ with the timing of the caller's garbage collector.
struct ReduceSpec {
  Reducer reducer;
  std::size_t kept_rank;
  bool reduced_axis_is_fastest;  ///< in the memory of the view that is reduced
  bool rows_adjoin = false;  ///< there, the outputs of each reduced point follow those of the one before with no gap
};

/// A reduction that a GPU computes inside another's kernel, in the very order that it would have alone.
///
/// Such a kernel's loop nest ends in an inner axis of length 1, along which each inner reduction runs its own length.
struct InnerReduction {
  ReduceSpec reduction;
  std::int64_t outputs;  ///< that it would have alone
  std::int64_t length;
  std::uint16_t length_constant;
};

/// A further reduction that a GPU makes in the pass of a kernel's own, in the very order that it would have alone.
struct SiblingReduction {
  Reducer reducer;
  std::uint16_t result;  ///< the step that it reduces
  std::uint16_t output;  ///< an access
};

/// A further value that a map writes at each point.
struct ExtraOutput {
  std::uint16_t result;  ///< a step
  std::uint16_t output;  ///< an access, to memory that the kernel reads only at the point that writes it
};

/// Sends each result to a position of its own in the output, or if that is negative, nowhere.
struct Scatter {
  /// What to do when two results have one position.
  enum class Collision : std::uint8_t {
    Harmless,  ///< none do, or they are equal
    LastWins,  ///< for the CPU alone
    Add,       ///< integers are added to the output; on a GPU, those of 32 and 64 bits alone
    Min,       ///< the least stays, by `scalar::outranks`; on a GPU, likewise of 32 and 64 bits alone
    Max,
    /// For the CPU alone. The output's elements and the results are DComplex, each a sum and what that has rounded
    /// away.
    AddCompensated,
  };

  std::size_t positions;  ///< the step that gives them
  Collision collision;

  /// Whether a result is combined with the element that is there.
  bool merges() const { return collision != Collision::Harmless && collision != Collision::LastWins; }
};

struct Snippet;

struct Kernel {
  Dims shape;                            ///< the loop nest, outermost first; never empty, and no length is 0
  RecycledVector<Access> accesses = {};  ///< the first is the output
  RecycledVector<Element> constants = {};
  RecycledVector<Step> steps = {};
  std::size_t result = 0;  ///< the step that is written or reduced

  /// If set, the output is contiguous and has an element per point of the kept axes.
  std::optional<ReduceSpec> reduction = {};
  std::vector<SiblingReduction> siblings = {};

  std::vector<ExtraOutput> extra_outputs = {};  ///< of a map with no scatter, inner reduction or snippet
  std::optional<Scatter> scatter = {};
  std::vector<InnerReduction> inner_reductions = {};
  /// If set, the leading axes that tell the rows apart. Each inner reduction then has one value for a whole row.
  std::optional<std::size_t> row_rank = {};
  /// If set, it is a user's code that makes the results from the steps, and that reduces them. For a GPU alone.
  std::shared_ptr<const Snippet> snippet = nullptr;
  std::vector<ScalarCall> calls = {};
  bool has_output = true;  ///< if not, it is there for what its one scalar call writes

  std::span<const std::uint16_t> inputs_of(const Step& step) const {
    return step.kind == Step::Kind::Routine ? calls[step.slot].inputs : step.used_inputs();
  }
  bool has_loop() const {
    return std::ranges::any_of(calls, [](const ScalarCall& call) { return call.routine->has_loop; });
  }
  bool may_raise() const {
    return std::ranges::any_of(calls, [](const ScalarCall& call) { return call.routine->may_raise(); });
  }

  const Access& output() const { return accesses.front(); }
  DType result_type() const { return steps[result].dtype; }
  std::int64_t size() const { return product(shape); }
  std::size_t outer_rank() const { return shape.size() - (inner_reductions.empty() ? 0 : 1); }
  std::size_t kept_rank() const { return reduction ? reduction->kept_rank : row_rank.value_or(outer_rank()); }
  std::int64_t kept_size() const { return product({shape.begin(), kept_rank()}); }
  std::int64_t reduced_size() const { return size() / kept_size(); }
};

}  // namespace curium::detail
