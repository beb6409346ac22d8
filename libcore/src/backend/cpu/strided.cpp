#include "backend/cpu/strided.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "scalar/functions.hpp"
#include "scalar/philox.hpp"

namespace curium::detail::cpu {
namespace {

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
  } else {
    for (std::int64_t i = 0; i < count; ++i) to[i * to_stride] = from[i * from_stride];
  }
}

template <class T>
void random_run(T* to, scalar::RandomStream stream, std::int64_t position, std::int64_t stride, std::int64_t count) {
  constexpr int per_block = scalar::RandomBlock::count<T>;
  for (std::int64_t i = 0; i < count;) {
    const std::int64_t number = position / per_block;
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
      layout_(Layout{shape, access.strides, access.offset}.collapsed()) {
  if (layout_.rank() == 0) layout_.add_axis(1, 1);
}

/// Calls `visit(done, position, count)` for each run along the last axis.
template <class Visitor>
void Strided::each_run(Stretch stretch, Visitor visit) const {
  const std::size_t last = layout_.rank() - 1;
  const std::int64_t* const shape = layout_.shape.begin();
  const std::int64_t* const strides = layout_.strides.begin();
  std::array<std::int64_t, max_rank> point;  // NOLINT(*-member-init): set as far as the rank
  std::int64_t row = layout_.offset;
  std::int64_t rest = stretch.first;
  for (std::size_t axis = last + 1; axis-- > 0;) {
    point[axis] = axis == 0 ? rest : rest % shape[axis];
    if (axis > 0) rest /= shape[axis];
    if (axis < last) row += point[axis] * strides[axis];
  }

  for (std::int64_t done = 0, column = point[last]; done < stretch.count; column = 0) {
    const std::int64_t count = std::min(shape[last] - column, stretch.count - done);
    visit(done, row + column * strides[last], count);
    done += count;
    for (std::size_t axis = last; axis-- > 0;) {
      row += strides[axis];
      if (++point[axis] < shape[axis]) break;
      row -= shape[axis] * strides[axis];
      point[axis] = 0;
    }
  }
}

std::byte* Strided::dense(Stretch stretch) const {
  const std::int64_t length = layout_.shape.back();
  if (layout_.strides.back() != 1 || stretch.first % length + stretch.count > length) return nullptr;
  std::byte* elements = nullptr;
  each_run(stretch,
           [&](std::int64_t, std::int64_t position, std::int64_t) { elements = base_ + position * element_size_; });
  return elements;
}

void Strided::load(Stretch stretch, std::byte* buffer) const {
  const std::int64_t stride = layout_.strides.back();
  with_word(element_size_, [&]<class Word>() {
    const auto* const elements = reinterpret_cast<const Word*>(base_);
    each_run(stretch, [=](std::int64_t done, std::int64_t position, std::int64_t count) {
      copy_run(reinterpret_cast<Word*>(buffer) + done, 1, elements + position, stride, count);
    });
  });
}

void Strided::store(Stretch stretch, const std::byte* buffer) const {
  const std::int64_t stride = layout_.strides.back();
  with_word(element_size_, [&]<class Word>() {
    auto* const elements = reinterpret_cast<Word*>(base_);
    each_run(stretch, [=](std::int64_t done, std::int64_t position, std::int64_t count) {
      copy_run(elements + position, stride, reinterpret_cast<const Word*>(buffer) + done, 1, count);
    });
  });
}

void Strided::load_positions(Stretch stretch, std::byte* buffer) const {
  const std::int64_t stride = layout_.strides.back();
  each_run(stretch, [=](std::int64_t done, std::int64_t position, std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) reinterpret_cast<std::int64_t*>(buffer)[done + i] = position + i * stride;
  });
}

void Strided::load_random(Stretch stretch, const Element& stream, std::byte* buffer) const {
  const std::int64_t stride = layout_.strides.back();
  const auto source = std::bit_cast<scalar::RandomStream>(stream);
  each_run(stretch, [&](std::int64_t done, std::int64_t position, std::int64_t count) {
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

void Strided::scatter_add(const std::byte* offsets, std::int64_t count, const std::byte* buffer) const {
  const auto* const positions = reinterpret_cast<const std::int64_t*>(offsets);
  dispatch(dtype_, [&]<DType Type>() {
    if constexpr (accepts(rule_of(Op::Add).domain, Type)) {
      using T = ElementOf<Type>;
      for (std::int64_t i = 0; i < count; ++i) {
        if (positions[i] < 0) continue;
        T& total = reinterpret_cast<T*>(base_)[positions[i]];
        total =
            scalar::convert<T>(scalar::add(scalar::widen(total), scalar::widen(reinterpret_cast<const T*>(buffer)[i])));
      }
    }
  });
}

void fill(std::byte* buffer, std::int64_t count, const Element& value, DType dtype) {
  with_word(bytes_of(1, dtype), [&]<class Word>() {
    Word word{};
    std::memcpy(&word, value.bytes.data(), sizeof word);
    std::fill_n(reinterpret_cast<Word*>(buffer), count, word);
  });
}

}  // namespace curium::detail::cpu
