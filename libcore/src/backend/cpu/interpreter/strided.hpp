// Moves a chunk of a loop nest's points between strided memory and a dense buffer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ir/kernel.hpp"
#include "types/layout.hpp"

namespace curium::detail::cpu {

/// `count` points of a loop nest from `first` on, in row-major order.
struct Chunk {
  std::int64_t first;
  std::int64_t count;
};

/// The same columns of successive rows, from point `first` on, within the nest's last two axes.
struct Tile {
  std::int64_t first;
  std::int64_t rows;
  std::int64_t columns;
};

/// An access over a nest. It is collapsed on its own, since it may be dense where the others are not.
class Strided {
 public:
  Strided(const Access& access, const Dims& shape);

  /// The chunk's elements if they lie side by side, else null.
  std::byte* dense(Chunk chunk) const;

  void load(Chunk chunk, std::byte* buffer) const;
  /// Reads down the columns. The buffer's rows are `pitch` elements apart.
  void load_tile(Tile tile, std::int64_t row_stride, std::byte* buffer, std::int64_t pitch) const;
  void store(Chunk chunk, const std::byte* buffer) const;
  void load_positions(Chunk chunk, std::byte* buffer) const;
  void load_random(Chunk chunk, const Element& stream, std::byte* buffer) const;

  /// Wherever that position lies, in or out of the layout.
  std::byte* element_at(std::int64_t position) const { return base_ + position * element_size_; }

  /// These take positions from `offsets`, which are Int64, instead of from the layout.
  void gather(const std::byte* offsets, std::int64_t count, std::byte* buffer) const;
  void scatter(const std::byte* offsets, std::int64_t count, const std::byte* buffer) const;
  void scatter_merge(Scatter::Collision collision, const std::byte* offsets, std::int64_t count,
                     const std::byte* buffer) const;

 private:
  std::int64_t position_of(std::int64_t point) const;
  template <class Visitor>
  void each_patch(Chunk chunk, Visitor visit) const;
  template <class Visitor>
  void each_run(Chunk chunk, Visitor visit) const;

  std::byte* base_;
  DType dtype_;
  std::int64_t element_size_;
  Layout layout_;
};

/// Sets `count` elements of a dense buffer.
void fill(std::byte* buffer, std::int64_t count, const std::byte* value, DType dtype);

}  // namespace curium::detail::cpu
