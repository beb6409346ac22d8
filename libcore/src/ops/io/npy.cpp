// Moves elements between a .npy file and a device, a piece at a time.

#include "curium/npy.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "array/view.hpp"
#include "curium/error.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/io/npy_header.hpp"
#include "ops/io/upload.hpp"
#include "runtime/command.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium {

using namespace detail;

namespace {

static_assert(std::endian::native == std::endian::little);

/// The host memory that a transfer takes. It is a whole number of elements of any type.
constexpr std::int64_t piece_bytes = std::int64_t{4} << 20;

/// Calls `transfer(offset, buffer)` for each piece of `bytes`.
template <class Transfer>
void in_pieces(std::int64_t bytes, Transfer transfer) {
  std::vector<std::byte> buffer(std::min(bytes, piece_bytes));
  for (std::int64_t offset = 0; offset < bytes; offset += piece_bytes) {
    transfer(offset, std::span(buffer).first(std::min(piece_bytes, bytes - offset)));
  }
}

void reverse_words(std::span<std::byte> bytes, std::size_t width) {
  for (std::size_t at = 0; at < bytes.size(); at += width) std::ranges::reverse(bytes.subspan(at, width));
}

void check_data_size(const NpyHeader& header, std::int64_t found) {
  const std::int64_t needed = bytes_of(product(header.shape), header.dtype);
  if (found == needed) return;
  fail<FileError>("it is {}: {} of shape {} takes {} bytes, but {} follow the header",
                  found < needed ? "truncated" : "too long", header.dtype, header.shape, needed, found);
}

Array read_elements(InputFile& file, const NpyHeader& header, Device device) {
  Dims shape = header.shape;
  if (header.is_column_major) std::ranges::reverse(shape);
  Engine& engine = Engine::of(device);
  const auto read = [&](std::int64_t /*offset*/, std::span<std::byte> piece) {
    file.read(piece);
    if (header.is_big_endian) reverse_words(piece, size_of(real_type(header.dtype)));
  };
  // The cast from UInt8 turns any byte but 0 into 1.
  const DType stored = header.dtype == DType::Bit ? DType::UInt8 : header.dtype;
  const auto read_directly = [&] {
    const EngineGuard guard(engine);
    const NodePtr node = allocate_node(engine, stored, shape);
    in_pieces(node->bytes(), [&](std::int64_t offset, std::span<std::byte> piece) {
      read(offset, piece);
      upload(engine, node->buffer.start() + offset, piece);
    });
    return array_of(node);
  };
  const bool is_in_pieces = is_staged(engine, bytes_of(product(shape), stored));
  const Array elements =
      (is_in_pieces ? upload_in_pieces(engine, stored, shape, read) : read_directly()).cast(header.dtype);
  return header.is_column_major ? transpose(elements).copy() : elements;
}

void write_elements(ReplacementFile& file, const Array& array) {
  const EngineGuard guard(engine_of(array));  // so that no write comes between two pieces
  const Array flat = flatten(array.is_contiguous() ? array : array.copy());
  const std::int64_t width = bytes_of(1, array.dtype());
  in_pieces(array.size() * width, [&](std::int64_t offset, std::span<std::byte> piece) {
    flat[{Range{.first = offset / width, .last = ((offset + std::ssize(piece)) / width) - 1}}].read(piece);
    file.write(piece);
  });
}

}  // namespace

Array load(const std::filesystem::path& path, Device device) {
  refuse_in_trace("reading a file", "load it before the call");
  before_blocking();
  try {
    InputFile file(path);
    const NpyHeader header = read_npy_header(file);
    check_data_size(header, file.remaining());
    return read_elements(file, header, device);
  } catch (const FileError& cause) {
    fail<FileError>(R"(cannot load "{}": {})", path.string(), cause.what());
  }
}

void save(const Array& array, const std::filesystem::path& path) {
  refuse_in_trace("writing a file", "return the array, and save it after the call");
  const std::string header = format_npy_header(array.dtype(), array.shape());
  before_blocking();
  try {
    ReplacementFile file(path);
    file.write(std::as_bytes(std::span(header)));
    write_elements(file, array);
    file.commit();
  } catch (const FileError& cause) {
    fail<FileError>(R"(cannot save "{}": {})", path.string(), cause.what());
  }
}

}  // namespace curium
