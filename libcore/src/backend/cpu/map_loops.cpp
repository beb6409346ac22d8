#include <utility>

#include "backend/cpu/loops.hpp"
#include "backend/cpu/vector_math.hpp"
#include "backend/cpu/vectorize.hpp"
#include "ops/element_types.hpp"
#include "ops/op_rules.hpp"
#include "scalar/functions.hpp"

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
