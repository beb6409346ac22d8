#pragma once

#include <cstdint>
#include <functional>
#include <ranges>
#include <string_view>
#include <type_traits>

namespace curium::detail {

/// A 64-bit hash of a sequence of integers, enums, pointers, texts and ranges of those.
class Digest {
 public:
  template <class... Fields>
  Digest& add(const Fields&... fields) {
    (add_one(fields), ...);
    return *this;
  }

  std::uint64_t value() const { return value_; }

 private:
  template <class Field>
  void add_one(const Field& field) {
    if constexpr (std::is_convertible_v<Field, std::string_view>) {
      mix(std::hash<std::string_view>()(field));
    } else if constexpr (std::ranges::sized_range<Field>) {
      mix(std::ranges::size(field));
      for (const auto& item : field) add_one(item);
    } else if constexpr (std::is_pointer_v<Field>) {
      mix(reinterpret_cast<std::uintptr_t>(field));
    } else {
      static_assert(std::is_integral_v<Field> || std::is_enum_v<Field>);
      mix(static_cast<std::uint64_t>(field));
    }
  }

  void mix(std::uint64_t word) {
    constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
    value_ = (value_ ^ word) * odd;
    value_ = ((value_ ^ (value_ >> 32)) * odd) + 1;
  }

  std::uint64_t value_ = 0;
};

template <class... Fields>
std::uint64_t digest_of(const Fields&... fields) {
  return Digest().add(fields...).value();
}

}  // namespace curium::detail
