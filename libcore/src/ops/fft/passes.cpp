#include "ops/fft/passes.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "array/call.hpp"
#include "curium/arranging.hpp"
#include "curium/error.hpp"
#include "curium/shaping.hpp"
#include "runtime/engine.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// The array's axes, with the transformed ones first or last.
Dims axis_order(std::size_t rank, std::span<const std::int64_t> axes, bool are_first) {
  Dims order = are_first ? Dims(axes) : Dims();
  for (std::int64_t axis = 0; axis < static_cast<std::int64_t>(rank); ++axis) {
    if (std::ranges::find(axes, axis) == axes.end()) order.push_back(axis);
  }
  if (!are_first) std::ranges::copy(axes, std::back_inserter(order));
  return order;
}

std::string_view name_of(FourierBatch::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"fft", "ifft", "rfft", "irfft"};
  return names.at(static_cast<std::size_t>(kind));
}

Dims inverse_of(const Dims& order) {
  Dims inverse = order;
  for (std::size_t i = 0; i < order.size(); ++i) inverse[order[i]] = static_cast<std::int64_t>(i);
  return inverse;
}

/// The elements where they lie, if a back end can take them there; else a pending copy.
NodeView aligned_dense(const Array& input) {
  NodeView view = node_view(input);
  const bool is_usable = view.layout.is_contiguous() &&
                         bytes_of(view.layout.offset, input.dtype()) % fourier_alignment == 0 &&
                         (!view.node->is_expression() || view.node->size() == input.size());
  return is_usable ? view : copy_of(view);
}

Primitive fourier_primitive(const FourierBatch& batch, std::int64_t scratch_bytes) {
  const auto run = [=](Invocation& call) {
    // A real transform overwrites its input, and so gets a copy.
    const NodeView& operand = call.operand(0);
    const NodePtr copy = batch.kind == FourierBatch::Kind::ToReal ? stored_copy(operand) : nullptr;
    const BufferUse input = copy ? writes(copy->buffer.start()) : reads(call.input(0));
    const Buffer scratch(call.engine(), scratch_bytes);
    const auto describe = [batch] {
      return Work{message("{} {}", name_of(batch.kind), batch.lengths),
                  bytes_of(batch.count * product(batch.input_lengths()), batch.input_type()) +
                      bytes_of(batch.count * product(batch.output_lengths()), batch.output_type())};
    };
    call.submit({input, writes(call.output()), writes(scratch.start())}, describe, [batch](CallContext& context) {
      context.backend.fourier().transform(batch, context.at(0), context.at(1), context.at(2));
    });
  };
  return {name_of(batch.kind), run, digest_of(batch.kind, batch.lengths, batch.is_interleaved)};
}

}  // namespace

Array fourier_pass(FourierBatch::Kind kind, const Array& input, std::span<const std::int64_t> axes,
                   const Dims& lengths) {
  // A batch may come before its signals or between their elements; any other array is rearranged.
  const auto lies_in = [&](const Dims& order) { return input.impl().layout.permuted(order).is_contiguous(); };
  const Dims batch_first = axis_order(input.rank(), axes, false);
  const Dims batch_last = axis_order(input.rank(), axes, true);
  const bool is_interleaved = !lies_in(batch_first) && lies_in(batch_last);
  const Dims& order = is_interleaved ? batch_last : batch_first;

  FourierBatch batch{kind, complex_type(input.dtype()), lengths, 1, is_interleaved};
  batch.count = input.size() / product(batch.input_lengths());
  const Array arranged = transpose(input, order);
  Dims shape = arranged.shape();
  shape[(is_interleaved ? axes.size() : shape.size()) - 1] = batch.output_lengths().back();

  const std::int64_t scratch_bytes = engine_of(input).backend().fourier().scratch_bytes(batch);
  const Array output = call(fourier_primitive(batch, scratch_bytes),
                            {kind == FourierBatch::Kind::ToReal ? node_view(arranged) : aligned_dense(arranged)},
                            {batch.output_type(), shape});
  return std::ranges::is_sorted(order) ? output : transpose(output, inverse_of(order));
}

Array resized(const Array& array, const Dims& shape) {
  if (array.shape() == shape) return array;
  Layout kept = array.impl().layout;
  Dims added = shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    kept.shape[axis] = std::min(kept.shape[axis], shape[axis]);
    added[axis] -= kept.shape[axis];
  }
  const Array part = with_layout(array, kept);
  return kept.shape == shape ? part : pad(part, Dims::filled(shape.size(), 0), added);
}

void check_signal(std::string_view operation, const Array& array) {
  if (array.rank() == 0) fail<ArgumentError>("{}: the array has no axis to transform", operation);
  if (array.size() == 0) fail<ArgumentError>("{}: the array is empty, of shape {}", operation, array.shape());
}

}  // namespace curium::detail
