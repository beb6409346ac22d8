// After its header, a .safetensors file has each array's elements, little-endian and in row-major order, with no gaps.

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "ops/io/archive_formats.hpp"
#include "ops/io/elements.hpp"
#include "ops/io/parsing.hpp"
#include "ops/io/safetensors_header.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// In the order of DType. There is none for DComplex, the last.
constexpr std::array<std::string_view, dtype_count - 1> safetensors_types{
    "BOOL", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F16", "BF16", "F32", "F64", "C64"};

std::optional<DType> dtype_of_entry(const SafetensorsEntry& entry) {
  const auto* const found = std::ranges::find(safetensors_types, entry.type);
  if (found == safetensors_types.end()) return std::nullopt;
  return static_cast<DType>(found - safetensors_types.begin());
}

/// The indices from 0 to `count`, sorted stably by their keys.
template <class Key>
std::vector<std::size_t> order_by(std::size_t count, Key key) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(key(i), i); });
  return order;
}

void check_extent(const SafetensorsEntry& entry) {
  if (entry.end < entry.begin) fail<FileError>("array {} ends before it begins", quoted_name(entry.name));
  const std::optional<DType> dtype = dtype_of_entry(entry);
  if (!dtype) return;  // the other arrays can still be loaded
  const std::int64_t needed = checked_bytes({*dtype, entry.shape});
  if (needed == entry.end - entry.begin) return;
  fail<FileError>("array {}: {} of shape {} takes {} bytes, but its offsets span {}", quoted_name(entry.name),
                  entry.type, entry.shape, needed, entry.end - entry.begin);
}

/// The arrays must tile the rest of the file, so together they take no more memory than it has bytes.
void check_tiling(const std::vector<SafetensorsEntry>& entries, std::int64_t found) {
  std::int64_t end = 0;
  const auto extent = [&](std::size_t i) { return std::pair(entries[i].begin, entries[i].end); };
  for (const std::size_t i : order_by(entries.size(), extent)) {
    if (entries[i].begin != end) {
      fail<FileError>("array {} {}: it begins at offset {}, not {}", quoted_name(entries[i].name),
                      entries[i].begin < end ? "overlaps another" : "follows a gap", entries[i].begin, end);
    }
    end = entries[i].end;
  }
  if (found == end) return;
  fail<FileError>("it is {}: its arrays take {} bytes, but {} follow the header",
                  found < end ? "truncated" : "too long", end, found);
}

class SafetensorsReader final : public ArchiveReader {
 public:
  explicit SafetensorsReader(InputFile file) : elements_(std::move(file)) {
    SafetensorsHeader header = read_safetensors_header(elements_);
    set_metadata(std::move(header.metadata));
    entries_ = std::move(header.entries);
    for (const SafetensorsEntry& entry : entries_) {
      add_name(entry.name);
      check_extent(entry);
    }
    check_tiling(entries_, elements_.remaining());
  }

  void check(std::size_t position) const override { header_at(position); }

  Array load(std::size_t position, Device device) const override {
    InputFile file = elements_;
    file.skip(entries_[position].begin);
    return read_elements(file, header_at(position), device);
  }

 private:
  ArrayHeader header_at(std::size_t position) const {
    const SafetensorsEntry& entry = entries_[position];
    if (const std::optional<DType> dtype = dtype_of_entry(entry)) return {*dtype, entry.shape};
    fail<FileError>("Curium has no type for {}", excerpt(entry.type));
  }

  InputFile elements_;
  std::vector<SafetensorsEntry> entries_;
};

}  // namespace

std::shared_ptr<const ArchiveReader> open_safetensors(const InputFile& file) {
  return std::make_shared<SafetensorsReader>(file);
}

void write_safetensors(ReplacementFile& file, const NamedArrays& arrays, const SaveOptions& options) {
  if (options.compress) throw ArgumentError("save: .safetensors has no compression; .npz has");
  // The widest types go first, so that each array is aligned for readers that map the file.
  const std::vector order =
      order_by(arrays.size(), [&](std::size_t i) { return -bytes_of(1, arrays[i].second.dtype()); });
  SafetensorsHeader header{std::vector<SafetensorsEntry>(arrays.size()), options.metadata};
  std::int64_t end = 0;
  for (const std::size_t i : order) {
    const auto& [name, array] = arrays[i];
    if (array.dtype() == DType::DComplex)
      fail<TypeError>("array {}: .safetensors has no DComplex; cast to SComplex, or save as .npz", quoted_name(name));
    const std::int64_t begin = std::exchange(end, end + bytes_of(array.size(), array.dtype()));
    const std::string_view type = safetensors_types.at(static_cast<std::size_t>(array.dtype()));
    header.entries[i] = {name, std::string(type), array.shape(), begin, end};
  }

  const std::string text = format_safetensors_header(header);
  file.write(std::as_bytes(std::span(text)));
  for (const std::size_t i : order) write_elements(file, arrays[i].second);
}

}  // namespace curium::detail
