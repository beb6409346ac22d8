#include "ops/io/elements.hpp"

#include <algorithm>
#include <bit>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "ops/io/upload.hpp"
#include "runtime/command.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The host memory that saving takes. It is a whole number of elements of any type.
constexpr std::int64_t piece_bytes = std::int64_t{4} << 20;

void reverse_words(std::span<std::byte> bytes, std::size_t width) {
  for (std::size_t at = 0; at < bytes.size(); at += width) std::ranges::reverse(bytes.subspan(at, width));
}

Array fill_on_host(Engine& engine, DType dtype, const Dims& shape, const PieceSource& source) {
  const EngineGuard guard(engine);
  const NodePtr node = allocate_node(engine, dtype, shape);
  const auto fill = [&](CallContext& context) {
    source(0, {context.at(0), static_cast<std::size_t>(node->bytes())});
    context.passes = 0;
  };
  submit(engine, {{writes(node->buffer.start())}, LibraryCall{[] { return Work{"read a file"}; }, fill}});
  return array_of(node);
}

Array filled_from(const PieceSource& source, DType dtype, const Dims& shape, Device device) {
  Engine& engine = Engine::of(device);
  const std::int64_t bytes = bytes_of(product(shape), dtype);
  if (is_staged(engine, bytes)) return upload_in_pieces(engine, dtype, shape, source);
  if (engine.capabilities.has_host_memory && bytes > 0) return fill_on_host(engine, dtype, shape, source);
  std::vector<std::byte> few(bytes);
  source(0, few);
  return from_bytes(few, shape, dtype, device);
}

}  // namespace

Array read_elements(Input& file, const ArrayHeader& header, Device device) {
  Dims shape = header.shape;
  if (header.is_column_major) std::ranges::reverse(shape);
  const auto read = [&](std::int64_t /*offset*/, std::span<std::byte> piece) {
    file.read(piece);
    if (header.is_big_endian) reverse_words(piece, size_of(real_type(header.dtype)));
  };
  // The cast from UInt8 turns any byte but 0 into 1.
  const DType stored = header.dtype == DType::Bit ? DType::UInt8 : header.dtype;
  const Array elements = filled_from(read, stored, shape, device).cast(header.dtype);
  return header.is_column_major ? transpose(elements).copy() : elements;
}

ElementPieces::ElementPieces(const Array& array)
    : guard_(engine_of(array)),
      flat_(flatten(array.is_contiguous() ? array : array.copy())),
      buffer_(std::min(piece_bytes, bytes_of(array.size(), array.dtype()))) {}

std::span<const std::byte> ElementPieces::next() {
  const std::int64_t width = bytes_of(1, flat_.dtype());
  const std::int64_t count = std::min(std::ssize(buffer_) / width, flat_.size() - done_);
  const std::span piece = std::span(buffer_).first(count * width);
  if (count > 0) flat_[{Range{.first = done_, .last = done_ + count - 1}}].read(piece);
  done_ += count;
  return piece;
}

void write_elements(ReplacementFile& file, const Array& array) {
  ElementPieces pieces(array);
  for (std::span piece = pieces.next(); !piece.empty(); piece = pieces.next()) file.write(piece);
}

}  // namespace curium::detail
