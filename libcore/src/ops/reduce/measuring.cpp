#include "ops/reduce/measuring.hpp"

#include <array>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "ops/reduce/deferred_checks.hpp"

namespace curium::detail {
namespace {

enum class Question : std::uint8_t { Range = 1, Zero = 2 };

/// With one read.
Bounds measure_range(const Array& array) {
  const DType wide = is_unsigned(array.dtype()) ? DType::UInt64 : DType::Int64;
  const Array whole_parts = is_float(array.dtype()) ? where(is_nan(array), INT64_MIN, array.cast(wide)) : array;
  const std::array extremes{min(whole_parts), max(whole_parts)};
  evaluate_all(extremes);
  const Array both = where(seq({2}, 0, 1, DType::Int32, array.device()) == 0, extremes[0], extremes[1]).cast(wide);
  std::array<std::byte, 2 * sizeof(std::int64_t)> bytes{};
  both.read(bytes);
  const Bounds found = Bounds::of(bytes, wide);
  return {found.least, found.greatest};
}

Bounds measure(const Array& array, Question question) {
  if (question == Question::Range) return measure_range(array);
  Bounds bounds = Bounds::of(array.dtype());
  bounds.may_be_zero = any_of(array == 0).item<bool>();
  return bounds;
}

bool is_all_of(const View& view, const Node& node) {
  return !view.offsets && !view.offsets_may_repeat && view.layout.distinct_size() == node.size();
}

/// The array has every element of the node.
Bounds measure_all(const Array& array, Node& node, Question question) {
  Bounds all = measure(array, question);
  Findings& findings = findings_of(node);
  if (findings.of_all) all = all & *findings.of_all;
  findings.of_all = all;
  findings.asked_of_all |= static_cast<std::uint8_t>(question);
  if (!is_float(node.dtype)) node.bounds = all & node.bounds.value_or(all);
  return all;
}

/// Bounds of the array for which `holds` is true, if there are any.
std::optional<Bounds> establish(const Array& array, Question question, auto holds) {
  const auto unless_refuted = [&](const Bounds& bounds) {
    return holds(bounds) ? std::optional(bounds) : std::nullopt;
  };
  const View& view = array.impl();
  const NodePtr node = view.storage->node();
  const bool has_floats = is_float(node->dtype);
  if (!has_floats) {
    if (const Bounds known = bounds_of({node, view.layout}); holds(known)) return known;
  }
  if (is_tracing()) return std::nullopt;
  if (node->buffer.is_exported()) return unless_refuted(measure(array, question));

  Findings& findings = findings_of(*node);
  if (findings.of_all && holds(*findings.of_all)) return findings.of_all;
  const std::optional<Layout> layout = view.offsets ? std::nullopt : std::optional(view.layout);
  if (layout && findings.layout == layout && findings.of_view && holds(*findings.of_view)) return findings.of_view;

  // A second view is taken for a loop over parts, such as the batches of a table, which one look at the whole serves.
  const bool is_all = is_all_of(view, *node);
  const auto bit = static_cast<std::uint8_t>(question);
  if (is_all || (findings.of_view && node->is_stored() && (findings.asked_of_all & bit) == 0)) {
    const Array flat(std::make_shared<View>(View{view.storage, Layout::contiguous({node->size()})}));
    const Bounds all = measure_all(is_all ? array : flat, *node, question);
    if (is_all || holds(all)) return unless_refuted(all);
  }
  const Bounds found = measure(array, question);
  findings.of_view = found;
  findings.layout = layout;
  return unless_refuted(found);
}

}  // namespace

std::optional<Bounds> bounds_within(const Array& array, const Bounds& allowed) {
  if (is_complex(array.dtype())) throw TypeError("an index cannot be complex");
  if (array.size() == 0) return allowed;
  return establish(array, Question::Range, [&](const Bounds& bounds) { return bounds.lies_within(allowed); });
}

bool is_checked_in_replay(const Array& array, const Bounds& allowed) {
  const View& view = array.impl();
  if (view.offsets) return false;
  Findings& findings = findings_of(*view.storage->node());
  if (findings.layout == view.layout && findings.deferred && findings.deferred->lies_within(allowed)) return true;
  findings.layout = view.layout;
  findings.deferred = allowed;
  return false;
}

Bounds extremes_of(const Array& array) {
  const View& view = array.impl();
  const NodePtr node = view.storage->node();
  if (!is_all_of(view, *node) || node->buffer.is_exported()) return measure_range(array);
  const Findings& findings = findings_of(*node);
  const bool is_known = findings.of_all && (findings.asked_of_all & static_cast<std::uint8_t>(Question::Range)) != 0;
  return is_known ? *findings.of_all : measure_all(array, *node, Question::Range);
}

bool has_zero(const Array& array) {
  return array.size() > 0 &&
         !establish(array, Question::Zero, [](const Bounds& bounds) { return !bounds.may_be_zero; });
}

}  // namespace curium::detail
