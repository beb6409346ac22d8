#include "backend/cpu/algorithms/sort.hpp"

#include <type_traits>
#include <vector>

#include "backend/cpu/algorithms/key_sort.hpp"
#include "backend/cpu/kernels/vectorize.hpp"
#include "backend/cpu/runtime/share_out.hpp"
#include "scalar/order.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cpu {
namespace {

/// Up to this length, ranking a row's keys is quicker than setting up the buckets of a radix sort.
constexpr int short_row = 64;

/// Whether the threads should share each row, because there are too few to go round.
bool shares_rows(const Sort& job, const ThreadPool& pool) {
  return job.length > 2 * share_size && job.rows < static_cast<std::int64_t>(pool.size());
}

/// `Position` is void if the results are the elements.
template <class T, class Position>
class Sorter {
 public:
  Sorter(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch)
      : job_(job),
        source_(reinterpret_cast<const T*>(source)),
        results_(reinterpret_cast<Result*>(results)),
        scratch_(reinterpret_cast<Keyed*>(scratch)) {}

  void run(ThreadPool& pool) const {
    if (job_.length <= short_row) {
      const Rank rank = Vectorized<rank_keys<Key>>::best();
      share_out(pool, job_.rows, job_.length, [&](std::int64_t row) { sort_short(row, rank); });
    } else if (shares_rows(job_, pool)) {
      for (std::int64_t row = 0; row < job_.rows; ++row) sort_together(row, pool);
    } else {
      share_out(pool, job_.rows, job_.length, [&](std::int64_t row, std::size_t thread) { sort_alone(row, thread); });
    }
  }

 private:
  static constexpr bool gives_positions = !std::is_void_v<Position>;
  using Order = scalar::Order<T>;
  using Key = typename Order::Key;
  using Keyed = Item<Key, Position>;
  using Result = std::conditional_t<gives_positions, Position, T>;
  using Rank = void (*)(const Key*, int, int*);

  void sort_short(std::int64_t row, Rank rank) const {
    const auto length = static_cast<int>(job_.length);
    const T* const elements = source_ + row * length;
    Result* const results = results_ + row * length;
    std::array<Key, short_row> keys;
    std::array<int, short_row> ranks;
    std::transform(elements, elements + length, keys.begin(), Order::template sort_key<gives_positions>);
    rank(keys.data(), length, ranks.data());
    for (int i = 0; i < length; ++i) {
      if constexpr (gives_positions) {
        results[ranks[i]] = i;
      } else {
        results[ranks[i]] = elements[i];
      }
    }
  }

  void sort_alone(std::int64_t row, std::size_t thread) const {
    Keyed* const items = scratch_ + thread * 2 * job_.length;
    load(row, 0, job_.length, items);
    store(row, 0, job_.length, radix_sort(items, items + job_.length, job_.length));
  }

  void sort_together(std::int64_t row, ThreadPool& pool) const {
    const std::int64_t shares = divide_up(job_.length, share_size);
    const auto end_of = [&](std::int64_t share) { return std::min(job_.length, (share + 1) * share_size); };
    std::vector<Buckets> parts(threads_for(pool, shares, share_size));
    share_out(pool, shares, share_size, [&](std::int64_t i) { load(row, i * share_size, end_of(i), scratch_); });
    const Keyed* const sorted = radix_sort(scratch_, scratch_ + job_.length, job_.length, parts, pool);
    share_out(pool, shares, share_size, [&](std::int64_t i) { store(row, i * share_size, end_of(i), sorted); });
  }

  [[gnu::noinline]] void load(std::int64_t row, std::int64_t begin, std::int64_t end, Keyed* items) const {
    const T* const elements = source_ + row * job_.length;
    for (std::int64_t i = begin; i < end; ++i) {
      items[i].key = Order::template sort_key<gives_positions>(elements[i]);
      if constexpr (gives_positions) items[i].position = static_cast<Position>(i);
    }
  }

  [[gnu::noinline]] void store(std::int64_t row, std::int64_t begin, std::int64_t end, const Keyed* items) const {
    Result* const results = results_ + row * job_.length;
    for (std::int64_t i = begin; i < end; ++i) {
      if constexpr (gives_positions) {
        results[i] = items[i].position;
      } else {
        results[i] = Order::element(items[i].key);
      }
    }
  }

  Sort job_;
  const T* source_;
  Result* results_;
  Keyed* scratch_;
};

/// Calls `function.operator()<T, Position>()`. Without a position type, `Position` is void.
template <class Function>
void dispatch_ordered(DType dtype, std::optional<DType> position_type, Function function) {
  dispatch(dtype, [&]<DType Type>() {
    using T = ElementOf<Type>;
    if constexpr (scalar::Ordered<T>) {
      if (!position_type) return function.template operator()<T, void>();
      if (position_type == DType::Int32) return function.template operator()<T, std::int32_t>();
      function.template operator()<T, std::int64_t>();
    }
  });
}

}  // namespace

std::int64_t sort_scratch_bytes(const Sort& job, const ThreadPool& pool) {
  if (job.length <= short_row) return 0;
  std::size_t item_bytes = 0;
  dispatch_ordered(job.dtype, job.position_type, [&]<class T, class Position>() {
    item_bytes = sizeof(Item<typename scalar::Order<T>::Key, Position>);
  });
  const std::size_t rows_at_once = shares_rows(job, pool) ? 1 : threads_for(pool, job.rows, job.length);
  return 2 * job.length * static_cast<std::int64_t>(rows_at_once * item_bytes);
}

void run_sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch, ThreadPool& pool) {
  dispatch_ordered(job.dtype, job.position_type,
                   [&]<class T, class Position>() { Sorter<T, Position>(job, source, results, scratch).run(pool); });
}

void run_search(DType dtype, DType position_type, const SearchPass& pass, ThreadPool& pool) {
  constexpr std::int64_t steps_per_value = 16;
  dispatch_ordered(dtype, position_type, [&]<class T, class Position>() {
    if constexpr (!std::is_void_v<Position>) {
      share_out(pool, pass.size, steps_per_value, [pass](std::int64_t i) { scalar::search_for<T, Position>(pass, i); });
    }
  });
}

}  // namespace curium::detail::cpu
