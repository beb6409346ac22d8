// Stable sorts of unsigned keys, alone or with the positions that they came from.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/long_pass.hpp"
#include "support/integers.hpp"

namespace curium::detail::cpu {

template <class Key, class Position>
struct Item {
  Key key;
  Position position;
};

template <class Key>
struct Item<Key, void> {
  Key key;
};

/// Sets each key's place in the sorted order by counting those that go before it. That is quadratic, but
/// vectorises and has no branch to mispredict, so it wins on a short row.
template <class Key>
void rank_keys(const Key* keys, int length, int* ranks) {
  for (int i = 0; i < length; ++i) {
    const Key key = keys[i];
    int rank = 0;
    for (int j = 0; j < length; ++j)
      rank += static_cast<int>(keys[j] < key) | (static_cast<int>(keys[j] == key) & static_cast<int>(j < i));
    ranks[i] = rank;
  }
}

/// For each value of a byte: how many items have it, and then where the next of those goes.
using Buckets = std::array<std::int64_t, 256>;

template <class Item>
std::uint8_t digit_of(const Item& item, std::size_t digit) {
  return static_cast<std::uint8_t>(item.key >> (8 * digit));
}

/// Visits the items in order, until the pass is cancelled.
template <class Item, class Visit>
void for_each_item(std::span<const Item> items, Visit visit) {
  constexpr std::size_t between_checks = 1 << 16;
  for (std::size_t first = 0; first < items.size() && !is_cancelled(); first += between_checks) {
    for (const Item item : items.subspan(first, std::min(between_checks, items.size() - first))) visit(item);
  }
}

/// Turns the counts of consecutive parts of a row into places.
inline void counts_to_places(std::span<Buckets> parts) {
  std::int64_t place = 0;
  for (std::size_t bucket = 0; bucket < Buckets().size(); ++bucket) {
    for (Buckets& part : parts) place += std::exchange(part[bucket], place);
  }
}

template <class Item>
void distribute(std::span<const Item> items, std::size_t digit, Buckets& places, Item* destination) {
  for_each_item(items,
                [&places, digit, destination](Item item) { destination[places[digit_of(item, digit)]++] = item; });
}

/// A radix sort from the lowest byte up, which skips any byte that all the keys share. Returns whichever of
/// `items` and `spare` ends up with the result.
template <class Item>
const Item* radix_sort(Item* items, Item* spare, std::int64_t length) {
  std::array<Buckets, sizeof items->key> counts{};
  for_each_item<Item>({items, items + length}, [&](Item item) {
    for (std::size_t digit = 0; digit < counts.size(); ++digit) ++counts[digit][digit_of(item, digit)];
  });
  for (std::size_t digit = 0; digit < counts.size(); ++digit) {
    if (counts[digit][digit_of(*items, digit)] == length) continue;
    counts_to_places({&counts[digit], 1});
    distribute<Item>({items, items + length}, digit, counts[digit], spare);
    std::swap(items, spare);
  }
  return items;
}

/// The same, with a thread for each of `parts`.
template <class Item>
const Item* radix_sort(Item* items, Item* spare, std::int64_t length, std::span<Buckets> parts, ThreadPool& pool) {
  const std::int64_t part_length = divide_up(length, std::ssize(parts));
  const auto for_each_part = [&](auto work) {
    pool.run(std::ssize(parts), parts.size(), [&](std::size_t /*thread*/, std::int64_t part) {
      work(std::span<const Item>(items + std::min(length, part * part_length),
                                 items + std::min(length, (part + 1) * part_length)),
           parts[part]);
    });
  };
  for (std::size_t digit = 0; digit < sizeof items->key; ++digit) {
    for_each_part([digit](std::span<const Item> part, Buckets& counts) {
      counts = {};
      for_each_item(part, [&](Item item) { ++counts[digit_of(item, digit)]; });
    });
    std::int64_t like_first = 0;
    for (const Buckets& counts : parts) like_first += counts[digit_of(*items, digit)];
    if (like_first == length) continue;
    counts_to_places(parts);
    for_each_part([&](std::span<const Item> part, Buckets& places) { distribute(part, digit, places, spare); });
    std::swap(items, spare);
  }
  return items;
}

}  // namespace curium::detail::cpu
