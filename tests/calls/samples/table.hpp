// What each file of this folder adds its samples to.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "notation.hpp"
#include "samples.hpp"

namespace curium::calls::notation {

using enum Object;

template <class T>
T from_word(std::int64_t word) {
  if constexpr (sizeof(T) == sizeof word) {  // NOLINT(bugprone-sizeof-expression): it may be a pointer
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

struct Parameter {
  std::size_t width;
  bool is_pointer;
};

template <auto Function>
struct Invoker;

template <class... Parameters, curium_status (*Function)(Parameters...)>
struct Invoker<Function> {
  static constexpr std::size_t arity = sizeof...(Parameters) - 1;

  static curium_status invoke(const std::int64_t* words, curium_call* call) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return Function(from_word<Parameters>(I < arity ? words[I] : reinterpret_cast<std::int64_t>(call))...);
    }(std::index_sequence_for<Parameters...>());
  }

  // NOLINTNEXTLINE(bugprone-sizeof-expression): some are pointers
  static std::vector<Parameter> parameters() { return {{sizeof(Parameters), std::is_pointer_v<Parameters>}...}; }
};

class Table {
 public:
  /// `Function` is the C function of that name, or an adapter with a status and a curium_call that stands for it.
  template <auto Function>
  Sample& add(const char* name, std::vector<Argument> arguments) {
    return add_checked({name, Invoker<Function>::invoke, std::move(arguments)}, Invoker<Function>::parameters());
  }

  std::vector<Sample> rows;

 private:
  Sample& add_checked(Sample sample, const std::vector<Parameter>& parameters);
};

#define CALL(function, ...) table.add<curium_##function>("curium_" #function, {__VA_ARGS__})

void add_arrays(Table& table);
void add_writes(Table& table);
void add_dlpack(Table& table);
void add_operations(Table& table);
void add_linalg(Table& table);
void add_random(Table& table);
void add_networks(Table& table);
void add_kernels(Table& table);
void add_scalar_kernels(Table& table);
void add_base(Table& table);
void add_streams_and_profiles(Table& table);
void add_deferring(Table& table);
void add_traces(Table& table);
void add_tapes(Table& table);
void add_sparse(Table& table);
void add_distributed(Table& table);

}  // namespace curium::calls::notation
