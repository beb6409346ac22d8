// Elements and reducers whose types are known only at run time. The source that includes this lists the cases, as
// CURIUM_TYPE_CASES(X) with X(dtype, T), and CURIUM_REDUCER_CASES(X) with X(code, Reducer, T).
#pragma once

#include "backend/cuda/kernels/generic/bytecode.hpp"
#include "scalar/reducers.hpp"

namespace curium::device {

using namespace scalar;

/// Any element, or any reducer's state.
struct alignas(16) Value {
  u64 low;
  u64 high;
};

template <class T>
T as(Value value) {
  T element;
  memcpy(&element, &value, sizeof element);
  return element;
}

template <class T>
Value value_of(T element) {
  Value value = {};
  memcpy(&value, &element, sizeof element);
  return value;
}

inline Value load_value(const void* base, i64 index, int bytes) {
  switch (bytes) {
    case 1: return {static_cast<const u8*>(base)[index]};
    case 2: return {static_cast<const u16*>(base)[index]};
    case 4: return {static_cast<const u32*>(base)[index]};
    case 8: return {static_cast<const u64*>(base)[index]};
    default: return static_cast<const Value*>(base)[index];
  }
}

inline void store_value(void* base, i64 index, int bytes, Value value) {
  switch (bytes) {
    case 1: static_cast<u8*>(base)[index] = value.low; break;
    case 2: static_cast<u16*>(base)[index] = value.low; break;
    case 4: static_cast<u32*>(base)[index] = value.low; break;
    case 8: static_cast<u64*>(base)[index] = value.low; break;
    default: static_cast<Value*>(base)[index] = value;
  }
}

/// Calls `function` with an element of that type.
template <class Function>
__forceinline__ auto with_type(int dtype, Function function) {
  switch (dtype) {
#define CURIUM_CASE(number, T) \
  case number: return function(T{});
    CURIUM_TYPE_CASES(CURIUM_CASE)
#undef CURIUM_CASE
  }
  __builtin_unreachable();
}

template <class From>
__noinline__ Value convert_to(int dtype, From from) {
  return with_type(dtype, [&]<class To>(To) { return value_of(convert<To>(from)); });
}

/// Takes and gives Values. It lifts a widened element.
struct AnyReducer {
  using State = Value;

  /// Calls `function` with the reducer, and with an element of the type that it takes.
  template <class Function>
  __forceinline__ static Value with(int code, Function function) {
    switch (code) {
#define CURIUM_CASE(number, Reducer, T) \
  case number: return function(Reducer<Widened<T>>(), T{});
      CURIUM_REDUCER_CASES(CURIUM_CASE)
#undef CURIUM_CASE
    }
    __builtin_unreachable();
  }

  __noinline__ static Value identity_of(int code) {
    return with(code, []<class R>(R, auto) { return value_of(R::identity()); });
  }
  __noinline__ static Value lift_by(int code, Value x, i64 position) {
    return with(code, [&]<class R, class T>(R, T) { return value_of(R::lift(widen(as<T>(x)), position)); });
  }
  __noinline__ static Value merge_by(int code, Value a, Value b) {
    return with(
        code, [&]<class R>(R, auto) { return value_of(R::merge(as<typename R::State>(a), as<typename R::State>(b))); });
  }
  __noinline__ static Value finish_by(int code, Value state, i64 count, int dtype) {
    return with(code,
                [&]<class R>(R, auto) { return convert_to(dtype, R::finish(as<typename R::State>(state), count)); });
  }
  __noinline__ static int state_bytes_of(int code) {
    return with(code, []<class R>(R, auto) { return Value{sizeof(typename R::State)}; }).low;
  }

  Value identity() const { return identity_of(code); }
  Value lift(Value x, i64 position) const { return lift_by(code, x, position); }
  Value merge(Value a, Value b) const { return merge_by(code, a, b); }
  Value finish(Value state, i64 count, int dtype) const { return finish_by(code, state, count, dtype); }

  int code;
};

}  // namespace curium::device
