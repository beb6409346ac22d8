#include <cstring>
#include <utility>

#include "backend/cpu/kernels/loops.hpp"
#include "backend/cpu/kernels/vector_math.hpp"
#include "backend/cpu/kernels/vectorize.hpp"
#include "scalar/functions.hpp"
#include "types/element_types.hpp"
#include "types/op_rules.hpp"

namespace curium::detail::cpu {
namespace {

template <Op>
struct Function;

#define CURIUM_OP(Name, function, ...)                                         \
  template <>                                                                  \
  struct Function<Op::Name> {                                                  \
    static auto of(auto... operands) { return scalar::function(operands...); } \
  };
#include "curium/op_table.def"
#undef CURIUM_OP

struct Identity {
  static auto of(auto operand) { return operand; }
};

// A complex product or quotient has a branch for infinities, which would keep its loop from being vectorised. These
// have none, and give NaN in its place.

template <scalar::AnyComplex T>
T quickly(Function<Op::Multiply> /*function*/, T a, T b) {
  return scalar::textbook_product(a, b);
}
template <scalar::AnyComplex T>
T quickly(Function<Op::Square> /*function*/, T z) {
  return scalar::textbook_product(z, z);
}
template <scalar::AnyComplex T>
T quickly(Function<Op::Divide> /*function*/, T a, T b) {
  return scalar::quick_quotient(a, b);
}
template <scalar::AnyComplex T>
T quickly(Function<Op::Reciprocal> /*function*/, T z) {
  return scalar::quick_quotient(T{1, 0}, z);
}

template <class F, class Result, class... Operands>
  requires requires(Operands... operands) { quickly(F(), operands...); }
void map_elements(Result* output, std::int64_t count, const Operands*... inputs) {
  for (std::int64_t first = 0; first < count; first += group_size) {
    std::array<decltype(Result().re), 2 * group_size> parts;
#pragma omp simd
    for (std::int64_t i = 0; i < group_size; ++i) {
      const Result result = quickly(F(), Result{inputs[first + i].re, inputs[first + i].im}...);
      parts[2 * i] = result.re;
      parts[(2 * i) + 1] = result.im;
    }
    int nans = 0;
#pragma omp simd reduction(+ : nans)
    for (std::int64_t i = 0; i < 2 * group_size; ++i) nans += parts[i] != parts[i] ? 1 : 0;
    if (nans == 0) {
      std::memcpy(output + first, parts.data(), sizeof parts);
    } else {
      for (std::int64_t i = first; i < first + group_size; ++i) output[i] = F::of(inputs[i]...);
    }
  }
}

template <class F, class Result, class... Operands>
void map_elements(Result* output, std::int64_t count, const Operands*... inputs) {
#pragma omp simd  // the output overlaps an input only element for element
  for (std::int64_t i = 0; i < count; ++i) output[i] = scalar::convert<Result>(F::of(scalar::widen(inputs[i])...));
}

template <class F, class Result, class... Operands>
void map_groups(std::byte* output, const std::byte* const* inputs, std::int64_t groups) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    map_elements<F>(reinterpret_cast<Result*>(output), groups * group_size,
                    reinterpret_cast<const Operands*>(inputs[I])...);
  }(std::index_sequence_for<Operands...>());
}

template <Op Operation, DType Type, std::size_t... I>
MapLoop typed_loop(std::index_sequence<I...> /*operands*/) {
  return Vectorized<map_groups<Function<Operation>, ElementOf<result_type(Operation, Type)>,
                               ElementOf<is_mask(Operation, I) ? DType::Bit : Type>...>>::best();
}

template <Op Operation>
MapLoop loop_for(DType operands) {
  return dispatch(operands, []<DType Type>() -> MapLoop {
    if constexpr (accepts(rule_of(Operation).domain, Type)) {
      return typed_loop<Operation, Type>(std::make_index_sequence<rule_of(Operation).arity>());
    }
    return nullptr;
  });
}

}  // namespace

MapLoop op_loop(Op op, DType operands) {
  static constexpr std::array finders{
#define CURIUM_OP(Name, ...) loop_for<Op::Name>,
#include "curium/op_table.def"
#undef CURIUM_OP
  };
  return finders.at(static_cast<std::size_t>(op))(operands);
}

MapLoop cast_loop(DType from, DType to) {
  return dispatch(from, [to]<DType From>() {
    return dispatch(to, []<DType To>() -> MapLoop {
      if constexpr (From != To && (is_complex(To) || !is_complex(From))) {
        return Vectorized<map_groups<Identity, ElementOf<To>, ElementOf<From>>>::best();
      }
      return nullptr;
    });
  });
}

}  // namespace curium::detail::cpu
