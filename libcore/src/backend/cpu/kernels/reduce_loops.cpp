#include <algorithm>
#include <array>

#include "backend/cpu/kernels/loops.hpp"
#include "backend/cpu/kernels/vectorize.hpp"
#include "scalar/reducers.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cpu {
namespace {

/// A long row is reduced into this many states in turn, whatever the instruction set, so that the
/// order of summation is the same on every machine.
constexpr std::int64_t lanes = 16;

template <class R, class T>
void reduce_across(typename R::State* states, const T* values, std::int64_t count, std::int64_t position,
                   std::int64_t step) {
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) {
    states[i] = R::merge(states[i], R::lift(scalar::widen(values[i]), position + i * step));
  }
}

/// The states of the lanes, side by side.
template <class State>
struct Lanes {
  State get(std::int64_t lane) const { return states[lane]; }
  void set(std::int64_t lane, State state) { states[lane] = state; }

  std::array<State, lanes> states;
};

/// Where a state is two words, each word has vectors of its own.
template <class State>
  requires(sizeof(State) == 2 * sizeof(double))
struct Lanes<State> {
  static auto first_of(State state) {
    const auto [first, second] = state;
    return first;
  }
  static auto second_of(State state) {
    const auto [first, second] = state;
    return second;
  }

  State get(std::int64_t lane) const { return {firsts[lane], seconds[lane]}; }
  void set(std::int64_t lane, State state) {
    firsts[lane] = first_of(state);
    seconds[lane] = second_of(state);
  }

  std::array<decltype(first_of({})), lanes> firsts;
  std::array<decltype(second_of({})), lanes> seconds;
};

template <class R, class T>
typename R::State reduce_in_lanes(const T* row, std::int64_t length, std::int64_t position) {
  typename R::State state = R::identity();
  std::int64_t i = 0;
  if (length >= 2 * lanes) {
    Lanes<typename R::State> partial;
    for (std::int64_t lane = 0; lane < lanes; ++lane) partial.set(lane, state);
    for (; i + lanes <= length; i += lanes) {
#pragma omp simd
      for (std::int64_t lane = 0; lane < lanes; ++lane)
        partial.set(lane, R::merge(partial.get(lane), R::lift(scalar::widen(row[i + lane]), position + i + lane)));
    }
    for (std::int64_t lane = 0; lane < lanes; ++lane) state = R::merge(state, partial.get(lane));
  }
  for (; i < length; ++i) state = R::merge(state, R::lift(scalar::widen(row[i]), position + i));
  return state;
}

template <template <class> class Rule, Reducer Name, DType Type>
struct Loops {
  using T = ElementOf<Type>;
  using R = Rule<scalar::Widened<T>>;
  using State = typename R::State;
  static_assert(sizeof(State) <= max_state_bytes);

  static constexpr DType usual = result_type(Name, Type, 1);
  static constexpr DType wide = is_inexact(Type) && accumulates(Name)
                                    ? (is_complex(usual) ? DType::DComplex : DType::DFloat)
                                    : result_type(Name, Type, INT64_MAX);

  static State* as_states(std::byte* bytes) { return reinterpret_cast<State*>(bytes); }

  /// The extreme is found first, since a loop that carries its position too is not vectorised.
  static State reduce_row(const T* row, std::int64_t length, std::int64_t position)
    requires requires { typename R::Order; }
  {
    using Order = typename R::Order;
    const auto extreme = reduce_in_lanes<Order>(row, length, position);
    const T* const first =
        std::find_if(row, row + length, [=](T x) { return !Order::beats(extreme, scalar::widen(x)); });
    return R::lift(scalar::widen(*first), position + (first - row));
  }

  static State reduce_row(const T* row, std::int64_t length, std::int64_t position) {
    return reduce_in_lanes<R>(row, length, position);
  }

  static void reset(std::byte* states, std::int64_t count) { std::fill_n(as_states(states), count, R::identity()); }

  static void reduce_rows(std::byte* states, const std::byte* values, std::int64_t rows, std::int64_t columns,
                          std::int64_t position) {
    for (std::int64_t row = 0; row < rows; ++row) {
      State& state = as_states(states)[row];
      state = R::merge(state, reduce_row(reinterpret_cast<const T*>(values) + row * columns, columns, position));
    }
  }

  static void reduce_columns(std::byte* states, const std::byte* values, std::int64_t rows, std::int64_t columns,
                             std::int64_t position) {
    for (std::int64_t row = 0; row < rows; ++row) {
      reduce_across<R>(as_states(states), reinterpret_cast<const T*>(values) + row * columns, columns, position + row,
                       0);
    }
  }

  static void merge(std::byte* states, const std::byte* others, std::int64_t count) {
    std::transform(as_states(states), as_states(states) + count, reinterpret_cast<const State*>(others),
                   as_states(states), R::merge);
  }

  static void finish(std::byte* output, DType dtype, const std::byte* states, std::int64_t count,
                     std::int64_t reduced_size) {
    const auto write = [&]<class Result>(Result* results) {
      for (std::int64_t i = 0; i < count; ++i) {
        results[i] = scalar::convert<Result>(R::finish(reinterpret_cast<const State*>(states)[i], reduced_size));
      }
    };
    if (dtype == usual) {
      write(reinterpret_cast<ElementOf<usual>*>(output));
    } else {
      write(reinterpret_cast<ElementOf<wide>*>(output));
    }
  }

  static ReduceLoops all() {
    return {sizeof(State), reset, Vectorized<reduce_rows>::best(), Vectorized<reduce_columns>::best(), merge, finish,
            usual,         wide};
  }
};

template <template <class> class Rule, Reducer Name>
ReduceLoops loops_for(DType dtype) {
  return dispatch(dtype, []<DType Type>() -> ReduceLoops {
    if constexpr (accepts(Name, Type)) return Loops<Rule, Name, Type>::all();
    return {};
  });
}

}  // namespace

ReduceLoops reduce_loops(Reducer reducer, DType dtype) {
#define CURIUM_FINDER(Name, condition) loops_for<scalar::Name, Reducer::Name>,
  static constexpr std::array finders{CURIUM_REDUCERS(CURIUM_FINDER)};
#undef CURIUM_FINDER
  return finders.at(static_cast<std::size_t>(reducer))(dtype);
}

}  // namespace curium::detail::cpu
