#include "backend/cpu/interpreter/strided.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "backend/cpu/kernels/loops.hpp"
#include "scalar/functions.hpp"
#include "scalar/order.hpp"
#include "scalar/philox.hpp"
#include "scalar/reducers.hpp"

namespace curium::detail::cpu {
namespace {

/// A shorter run takes longer to start than to copy.
constexpr std::int64_t least_run = 8;

/// Calls `function.operator()<Word>()`, where Word is a plain type of that size.
template <class Function>
void with_word(std::int64_t size, Function function) {
  switch (size) {
    case 1: function.template operator()<std::uint8_t>(); break;
    case 2: function.template operator()<std::uint16_t>(); break;
    case 4: function.template operator()<std::uint32_t>(); break;
    case 8: function.template operator()<std::uint64_t>(); break;
    default: function.template operator()<std::array<std::uint64_t, 2>>();
  }
}

template <class Word>
void copy_run(Word* to, std::int64_t to_stride, const Word* from, std::int64_t from_stride, std::int64_t count) {
  if (to_stride == 1 && from_stride == 1) {
    for (std::int64_t i = 0; i < count; ++i) to[i] = from[i];
  } else if (to_stride == 1 && from_stride == 0) {
    std::fill_n(to, count, Word(*from));
  } else if (to_stride == 1 && from_stride == -1) {
    std::reverse_copy(from + 1 - count, from + 1, to);
  } else {
    for (std::int64_t i = 0; i < count; ++i) to[i * to_stride] = from[i * from_stride];
  }
}

/// A matrix of elements in strided memory. In a buffer its rows lie one after another, from element `done` on.
struct Patch {
  std::int64_t done;
  std::int64_t position;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_stride;
  std::int64_t column_stride;
};

/// Calls `visit(done, step, position, stride, count)` for each row, or for each column if those are better runs.
template <class Visitor>
void each_line(const Patch& patch, Visitor visit) {
  const auto [done, position, rows, columns, row_stride, column_stride] = patch;
  const bool is_transposed = std::abs(row_stride) < std::abs(column_stride) && rows >= least_run;
  if (is_transposed || (columns < least_run && columns < rows)) {
    for (std::int64_t i = 0; i < columns; ++i) visit(done + i, columns, position + i * column_stride, row_stride, rows);
  } else {
    for (std::int64_t i = 0; i < rows; ++i)
      visit(done + i * columns, 1, position + i * row_stride, column_stride, columns);
  }
}

template <std::int64_t Count, class Word>
void copy_columns(Word* to, std::int64_t pitch, const Word* from, Patch patch) {
  for (std::int64_t row = 0; row < patch.rows; ++row) {
    for (std::int64_t i = 0; i < Count; ++i)
      to[row * pitch + i] = from[row * patch.row_stride + i * patch.column_stride];
  }
}

/// Fills a buffer with copies of its first `period` bytes.
void repeat(void* buffer, std::int64_t period, std::int64_t bytes) {
  for (std::int64_t filled = period; filled < bytes; filled *= 2)
    std::memcpy(static_cast<std::byte*>(buffer) + filled, buffer, std::min(filled, bytes - filled));
}

template <class T>
void random_run(T* to, scalar::RandomStream stream, std::int64_t position, std::int64_t stride, std::int64_t count) {
  constexpr int per_block = scalar::RandomBlock::count<T>;
  for (std::int64_t i = 0; i < count;) {
    const std::int64_t number = position / per_block;
    if (const std::int64_t blocks = (count - i) / per_block; stride == 1 && position % per_block == 0 && blocks > 0) {
      write_random_blocks(reinterpret_cast<std::byte*>(to + i), stream, number, blocks);
      i += blocks * per_block;
      position += blocks * per_block;
      continue;
    }
    const scalar::RandomBlock block = scalar::philox(stream, number);
    for (; i < count && position / per_block == number; position += stride)
      to[i++] = block.element<T>(position % per_block);
  }
}

}  // namespace

Strided::Strided(const Access& access, const Dims& shape)
    : base_(access.base),
      dtype_(access.dtype),
      element_size_(bytes_of(1, access.dtype)),
      layout_{shape, access.strides, access.offset} {
  if (layout_.rank() > 1) layout_ = layout_.collapsed();
  if (layout_.rank() == 0) layout_.add_axis(1, 1);
}

/// Calls `visit(patch)` for each of the fewest patches that make up the chunk.
template <class Visitor>
void Strided::each_patch(Chunk chunk, Visitor visit) const {
  const std::size_t last = layout_.rank() - 1;
  const std::int64_t* const shape = layout_.shape.begin();
  const std::int64_t* const strides = layout_.strides.begin();
  std::array<std::int64_t, max_rank> point;  // NOLINT(*-member-init): set as far as the rank
  std::int64_t row = layout_.offset;
  std::int64_t rest = chunk.first;
  for (std::size_t axis = last + 1; axis-- > 0;) {
    point[axis] = axis == 0 ? rest : rest % shape[axis];
    if (axis > 0) rest /= shape[axis];
    if (axis < last) row += point[axis] * strides[axis];
  }

  for (std::int64_t done = 0, column = point[last]; done < chunk.count; column = 0) {
    const std::int64_t left = chunk.count - done;
    Patch patch{done, row + column * strides[last], 1, std::min(shape[last] - column, left), 0, strides[last]};
    if (column == 0 && left >= 2 * shape[last]) {
      patch.rows = std::min(left / shape[last], shape[last - 1] - point[last - 1]);
      patch.row_stride = strides[last - 1];
    }
    visit(patch);
    done += patch.rows * patch.columns;
    std::int64_t steps = patch.rows;
    for (std::size_t axis = last; axis-- > 0; steps = 1) {
      row += steps * strides[axis];
      point[axis] += steps;
      if (point[axis] < shape[axis]) break;
      row -= shape[axis] * strides[axis];
      point[axis] = 0;
    }
  }
}

/// Calls `visit(done, position, count)` for each run along the last axis.
template <class Visitor>
void Strided::each_run(Chunk chunk, Visitor visit) const {
  each_patch(chunk, [&](const Patch& patch) {
    for (std::int64_t i = 0; i < patch.rows; ++i)
      visit(patch.done + i * patch.columns, patch.position + i * patch.row_stride, patch.columns);
  });
}

std::int64_t Strided::position_of(std::int64_t point) const {
  std::int64_t position = layout_.offset;
  for (std::size_t axis = layout_.rank() - 1; axis > 0; point /= layout_.shape[axis--])
    position += point % layout_.shape[axis] * layout_.strides[axis];
  return position + point * layout_.strides[0];
}

std::byte* Strided::dense(Chunk chunk) const {
  const std::int64_t length = layout_.shape.back();
  if (layout_.strides.back() != 1 || (layout_.rank() > 1 && chunk.first % length + chunk.count > length))
    return nullptr;
  return element_at(position_of(chunk.first));
}

void Strided::load(Chunk chunk, std::byte* buffer) const {
  with_word(element_size_, [&]<class Word>() {
    const auto* const elements = reinterpret_cast<const Word*>(base_);
    auto* const words = reinterpret_cast<Word*>(buffer);
    each_patch(chunk, [&](Patch patch) {
      const std::int64_t row_bytes = patch.columns * element_size_;
      const std::int64_t copies = patch.row_stride == 0 ? std::exchange(patch.rows, 1) : 1;
      each_line(patch, [=](auto done, auto step, auto position, auto stride, auto count) {
        copy_run(words + done, step, elements + position, stride, count);
      });
      repeat(words + patch.done, row_bytes, copies * row_bytes);
    });
  });
}

void Strided::load_tile(Tile tile, std::int64_t row_stride, std::byte* buffer, std::int64_t pitch) const {
  constexpr std::int64_t abreast = 4;  // several streams keep more reads in flight
  const Patch patch{0, position_of(tile.first), tile.rows, tile.columns, row_stride, layout_.strides.back()};
  with_word(element_size_, [&]<class Word>() {
    auto* const words = reinterpret_cast<Word*>(buffer);
    const auto column = [&](std::int64_t i) {
      return reinterpret_cast<const Word*>(base_) + patch.position + i * patch.column_stride;
    };
    std::int64_t i = 0;
    for (; i + abreast <= tile.columns; i += abreast) copy_columns<abreast>(words + i, pitch, column(i), patch);
    for (; i < tile.columns; ++i) copy_columns<1>(words + i, pitch, column(i), patch);
  });
}

void Strided::store(Chunk chunk, const std::byte* buffer) const {
  with_word(element_size_, [&]<class Word>() {
    auto* const elements = reinterpret_cast<Word*>(base_);
    const auto* const words = reinterpret_cast<const Word*>(buffer);
    each_patch(chunk, [&](const Patch& patch) {
      each_line(patch, [=](auto done, auto step, auto position, auto stride, auto count) {
        copy_run(elements + position, stride, words + done, step, count);
      });
    });
  });
}

void Strided::load_positions(Chunk chunk, std::byte* buffer) const {
  const std::int64_t stride = layout_.strides.back();
  each_run(chunk, [=](std::int64_t done, std::int64_t position, std::int64_t count) {
    write_counts(reinterpret_cast<std::int64_t*>(buffer) + done, position, stride, count);
  });
}

void Strided::load_random(Chunk chunk, const Element& stream, std::byte* buffer) const {
  const std::int64_t stride = layout_.strides.back();
  const auto source = std::bit_cast<scalar::RandomStream>(stream);
  each_run(chunk, [&](std::int64_t done, std::int64_t position, std::int64_t count) {
    if (dtype_ == DType::UInt32) {
      random_run(reinterpret_cast<scalar::u32*>(buffer) + done, source, position, stride, count);
    } else {
      random_run(reinterpret_cast<scalar::u64*>(buffer) + done, source, position, stride, count);
    }
  });
}

void Strided::gather(const std::byte* offsets, std::int64_t count, std::byte* buffer) const {
  const auto* const positions = reinterpret_cast<const std::int64_t*>(offsets);
  with_word(element_size_, [&]<class Word>() {
    const auto* const elements = reinterpret_cast<const Word*>(base_);
    for (std::int64_t i = 0; i < count; ++i) reinterpret_cast<Word*>(buffer)[i] = elements[positions[i]];
  });
}

void Strided::scatter(const std::byte* offsets, std::int64_t count, const std::byte* buffer) const {
  const auto* const positions = reinterpret_cast<const std::int64_t*>(offsets);
  with_word(element_size_, [&]<class Word>() {
    auto* const elements = reinterpret_cast<Word*>(base_);
    for (std::int64_t i = 0; i < count; ++i) {
      if (positions[i] >= 0) elements[positions[i]] = reinterpret_cast<const Word*>(buffer)[i];
    }
  });
}

void Strided::scatter_merge(Scatter::Collision collision, const std::byte* offsets, std::int64_t count,
                            const std::byte* buffer) const {
  const auto* const positions = reinterpret_cast<const std::int64_t*>(offsets);
  const auto merge_each = [&]<class T>(auto merge) {
    for (std::int64_t i = 0; i < count; ++i) {
      if (positions[i] < 0) continue;
      T& held = reinterpret_cast<T*>(base_)[positions[i]];
      held = merge(held, reinterpret_cast<const T*>(buffer)[i]);
    }
  };
  dispatch(dtype_, [&]<DType Type>() {
    using T = ElementOf<Type>;
    if (collision == Scatter::Collision::Min || collision == Scatter::Collision::Max) {
      if constexpr (scalar::Ordered<T>) {
        merge_each.template operator()<T>([greatest = collision == Scatter::Collision::Max](T held, T value) {
          return scalar::outranks(value, held, greatest) ? value : held;
        });
      }
    } else if constexpr (is_integer(Type)) {
      merge_each.template operator()<T>([](T held, T value) { return scalar::add(held, value); });
    } else if constexpr (Type == DType::DComplex) {
      merge_each.template operator()<scalar::CompensatedSum<double>::State>(scalar::CompensatedSum<double>::merge);
    }
  });
}

void fill(std::byte* buffer, std::int64_t count, const std::byte* value, DType dtype) {
  with_word(bytes_of(1, dtype), [&]<class Word>() {
    Word word{};
    std::memcpy(&word, value, sizeof word);
    std::fill_n(reinterpret_cast<Word*>(buffer), count, word);
  });
}

}  // namespace curium::detail::cpu
