// Lowers each step of a contraction to a matrix product, or to a multiply and sum that fuses.
#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/linalg.hpp"
#include "curium/reductions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/einsum/network.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/shape/composing.hpp"
#include "types/exactness.hpp"
#include "types/shape.hpp"

namespace curium::detail {
namespace {

/// For a batch of products with no more multiplications each, a call of BLAS is mostly overhead.
constexpr std::int64_t most_fused_multiplications = 256;

/// Narrower slices make products that are slower than a copy and one large product.
constexpr std::int64_t least_sliced_columns = 16;

Dims chained(std::initializer_list<Dims> parts) {
  Dims all_parts;
  for (const Dims& part : parts) std::ranges::copy(part, std::back_inserter(all_parts));
  return all_parts;
}

Dims among(const Dims& labels, const LabelSet& wanted) {
  Dims found;
  std::ranges::copy_if(labels, std::back_inserter(found), [&](std::int64_t label) { return wanted[label]; });
  return found;
}

/// An operand, or the result of a step. No label occurs twice, and no axis has length 1.
struct Term {
  Array array;
  Dims labels;

  /// A view of an operand. It takes a diagonal where a label repeats.
  static Term of(const Array& operand, const Dims& labels) {
    const Layout& layout = operand.impl().layout;
    Layout reduced{{}, {}, layout.offset};
    Dims distinct;
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
      if (layout.shape[axis] == 1) continue;
      if (const auto* const earlier = std::ranges::find(distinct, labels[axis]); earlier != distinct.end()) {
        reduced.strides[earlier - distinct.begin()] += layout.strides[axis];
      } else {
        reduced.add_axis(layout.shape[axis], layout.strides[axis]);
        distinct.push_back(labels[axis]);
      }
    }
    return {with_layout(operand, std::move(reduced)), distinct};
  }

  /// A view with an axis for each of `order`. That of a label which it lacks has length 1.
  Array arranged(const Dims& order) const {
    const Layout& layout = array.impl().layout;
    Layout result{{}, {}, layout.offset};
    for (const std::int64_t label : order) {
      const std::size_t axis = std::ranges::find(labels, label) - labels.begin();
      if (axis < labels.size()) {
        result.add_axis(layout.shape[axis], layout.strides[axis]);
      } else {
        result.add_axis(1, 0);
      }
    }
    return with_layout(array, std::move(result));
  }

  /// Its labels as they lie in memory, from the outermost.
  Dims by_stride() const {
    Dims order = array.impl().layout.axes_by_stride();
    for (std::int64_t& entry : order) entry = labels[entry];
    return order;
  }
};

/// A batch of matrix products, `left` times `right`. A label of the batch that one of them lacks is broadcast.
struct MatrixForm {
  const Term* left;
  const Term* right;
  Dims batch;
  Dims rows;
  Dims inner;
  Dims columns;

  Dims result_labels() const { return chained({batch, rows, columns}); }
};

class Contraction {
 public:
  Contraction(const Network& network, DType dtype, Precision precision)
      : network_(network), dtype_(dtype), precision_(precision) {}

  /// Sums over the labels that are not `kept`. The sums of a half type are not rounded to it.
  Term reduced(const Term& term, const LabelSet& kept) const {
    if ((set_of(term.labels) & ~kept).none()) return term;
    return summed(term.array.cast(sum_type()), term.labels, kept);
  }

  /// Each label of the two is in both, or is `kept`.
  Term product(const Term& a, const Term& b, const LabelSet& kept) const {
    const auto [smaller, larger] = a.array.size() < b.array.size() ? std::tie(a, b) : std::tie(b, a);
    const MatrixForm plain = plain_form(smaller, larger, kept);
    if (!suits_blas(plain)) return fused_product(larger, smaller, kept);
    const std::optional<MatrixForm> sliced = sliced_form(smaller, larger, plain.inner);
    if (sliced && sliced->result_labels() == in_output_order(plain.result_labels())) return blas_product(*sliced);
    return blas_product(output_form(plain).value_or(sliced.value_or(plain)));
  }

  Dims shape_of(const Dims& labels) const {
    Dims shape = labels;
    for (std::int64_t& entry : shape) entry = network_.lengths[entry];
    return shape;
  }

 private:
  std::int64_t extent(const Dims& labels) const { return checked_size(shape_of(labels)); }

  /// As in `dot`.
  DType sum_type() const { return is_half(dtype_) ? DType::SFloat : dtype_; }

  /// Those of the labels that the output has.
  Dims in_output_order(const Dims& labels) const { return among(network_.output, set_of(labels)); }

  /// Every group of labels is in the order of its strides. The smaller factor's take the place of the summed ones, so
  /// that a chain of steps keeps a large term's layout.
  static MatrixForm plain_form(const Term& smaller, const Term& larger, const LabelSet& kept) {
    const LabelSet shared = set_of(smaller.labels) & set_of(larger.labels);
    const Dims order = larger.by_stride();
    const bool sums_last = !order.empty() && !kept[order.back()];
    const Term& left = sums_last ? larger : smaller;
    const Term& right = sums_last ? smaller : larger;
    return {&left,
            &right,
            among(order, shared & kept),
            among(left.by_stride(), ~shared),
            among(order, shared & ~kept),
            among(right.by_stride(), ~shared)};
  }

  /// If the summed axes lie between the larger factor's own, it is no matrix. But each slice along the outer ones is,
  /// and so it need not be copied.
  std::optional<MatrixForm> sliced_form(const Term& smaller, const Term& larger, const Dims& inner) const {
    const Dims order = larger.by_stride();
    const auto found = std::ranges::search(order, inner);
    if (found.empty()) return std::nullopt;
    const Dims outer({order.begin(), found.begin()});
    const Dims columns({found.end(), order.end()});
    const LabelSet of_smaller = set_of(smaller.labels);
    // With fewer columns than summed elements, the smaller factor's cotangents would outgrow the result.
    if (among(outer, ~of_smaller).empty() || !among(columns, of_smaller).empty() ||
        extent(columns) < std::max(least_sliced_columns, extent(inner)))
      return std::nullopt;
    return MatrixForm{&smaller, &larger, outer, among(smaller.by_stride(), ~set_of(order)), inner, columns};
  }

  /// If the output's order is that of the product or of its transpose, the result need not be rearranged. A factor may
  /// have to be instead, which pays unless it is the larger.
  std::optional<MatrixForm> output_form(MatrixForm form) const {
    const Dims wanted = in_output_order(form.result_labels());
    if (wanted.size() != form.result_labels().size()) return std::nullopt;
    if (set_of(form.rows)[wanted.back()]) {
      std::swap(form.left, form.right);
      std::swap(form.rows, form.columns);
    }
    form.batch = in_output_order(form.batch);
    if (chained({form.batch, in_output_order(form.rows), in_output_order(form.columns)}) != wanted) return std::nullopt;
    if (form.left->array.size() <= extent(wanted)) form.rows = in_output_order(form.rows);
    if (form.right->array.size() <= extent(wanted)) form.columns = in_output_order(form.columns);
    return form;
  }

  /// With a vector, the product reads the larger factor once either way, and fusing it copies nothing.
  bool suits_blas(const MatrixForm& form) const {
    const auto& [left, right, batch, rows, inner, columns] = form;
    if (inner.empty()) return false;
    if (rows.empty() || columns.empty()) {
      // A GPU reduces a batch at the speed of its memory, but the CPU's interpreter is slower than BLAS.
      const bool is_batch_quick = batch.empty() || engine_of(left->array).capabilities.has_host_memory;
      if (!is_batch_quick || inner.size() != 1 || rows.size() + columns.size() != 1) return false;
    }
    return batch.empty() || extent(rows) > most_fused_multiplications / extent(inner) / extent(columns);
  }

  Term summed(const Array& terms, const Dims& labels, const LabelSet& kept) const {
    Dims axes;
    for (std::int64_t axis = 0; axis < std::ssize(labels); ++axis) {
      if (!kept[labels[axis]]) axes.push_back(axis);
    }
    return {(axes.empty() ? terms : sum(terms, {.axes = axes})).cast(sum_type()), among(labels, kept)};
  }

  Term fused_product(const Term& larger, const Term& smaller, const LabelSet& kept) const {
    Dims labels = chained({among(smaller.by_stride(), ~set_of(larger.labels)), larger.by_stride()});
    if (const Dims wanted = in_output_order(labels); wanted.size() == labels.size()) labels = wanted;
    const Term sums =
        summed(larger.arranged(labels).cast(sum_type()) * smaller.arranged(labels).cast(sum_type()), labels, kept);
    return sums.labels.empty() ? sums : Term{sums.array.cast(dtype_), sums.labels};
  }

  /// A view if strides can give one. Otherwise a copy, whose innermost axis stays the same if it can.
  Array matrices_of(const Term& term, const Dims& batch, const Dims& rows, const Dims& columns, DType type) const {
    const bool is_by_columns = set_of(rows)[term.by_stride().back()];
    const Dims& major = is_by_columns ? columns : rows;
    const Dims& minor = is_by_columns ? rows : columns;
    const Array matrices = in_shape(term.arranged(chained({batch, major, minor})),
                                    chained({term.arranged(batch).shape(), {extent(major), extent(minor)}}));
    return (is_by_columns ? transposed(matrices) : matrices).cast(type);
  }

  Term blas_product(const MatrixForm& form) const {
    const Dims shape = shape_of(form.result_labels());
    checked_size(shape);
    const bool has_sums = form.left->array.dtype() == sum_type() || form.right->array.dtype() == sum_type();
    const DType type = has_sums ? sum_type() : dtype_;
    const Array left = matrices_of(*form.left, form.batch, form.rows, form.inner, type);
    const Array right = matrices_of(*form.right, form.batch, form.inner, form.columns, type);
    return {in_shape(linalg::matmul(left, right, precision_), shape), form.result_labels()};
  }

  const Network& network_;
  DType dtype_;
  Precision precision_;
};

/// A half type would round, or overflow on, another operand's integers.
DType factor_type(DType dtype, std::span<const Array> operands) {
  const bool holds_all = std::ranges::all_of(operands, [&](const Array& each) { return holds(dtype, each.dtype()); });
  return is_half(dtype) && !holds_all ? DType::SFloat : dtype;
}

/// `values` is a view of all of a storage that nothing else refers to.
Array adopted(const Array& values) {
  if (!values.is_contiguous()) return values.copy();
  View view = values.impl();
  view.layout = Layout::contiguous(values.shape());
  view.is_derived = false;
  return Array(std::make_shared<View>(std::move(view)));
}

Term contracted(const Contraction& contraction, const Network& network, std::span<const Array> operands) {
  std::map<std::size_t, Term> terms;  // by number, until a step has used them
  std::vector<LabelSet> labels;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Term term = Term::of(operands[index], network.inputs[index]);
    labels.push_back(set_of(term.labels));
    terms.emplace(index, term);
  }
  const LabelSet output = set_of(network.output);
  std::size_t next = operands.size();
  for (const auto& [first, second] : contraction_order(labels, output, network.lengths)) {
    const Term a = terms.extract(first).mapped();
    const Term b = terms.extract(second).mapped();
    LabelSet kept = output;
    for (const auto& [number, term] : terms) kept |= set_of(term.labels);
    const Term left = contraction.reduced(a, kept | set_of(b.labels));
    terms.emplace(next++, contraction.product(left, contraction.reduced(b, kept | set_of(a.labels)), kept));
  }
  return contraction.reduced(terms.begin()->second, output);
}

}  // namespace

Array contract(std::string_view operation, const Network& network, std::span<const Array> operands,
               Precision precision) {
  const Array& first = operands.front();
  DType dtype = DType::Bit;
  for (const Array& operand : operands) {
    check_same_device(operation, first, operand);
    dtype = promote(dtype, operand.dtype());
  }
  if (dtype == DType::Bit)
    fail<TypeError>("{} is not defined for Bit; cast one operand to a type of numbers", operation);

  const Contraction contraction(network, factor_type(dtype, operands), precision);
  const Dims shape = contraction.shape_of(network.output);
  checked_size(shape);
  if (std::ranges::count(network.lengths, 0) > 0) return zeros(shape, dtype, first.device());

  const EngineGuard guard(engine_of(first));
  // As in `dot`, a number is not rounded to a half type.
  const DType output = shape.empty() && is_half(dtype) ? DType::SFloat : dtype;
  const Array values = contracted(contraction, network, operands).arranged(network.output).cast(output);
  return values.impl().storage == first.impl().storage ? values.copy() : adopted(values);
}

}  // namespace curium::detail
