// Kernels that are written as a few lines of CUDA C++ for one element, as CuPy's are. They run on a GPU, at the call.
// Pending inputs are computed in the same kernel.
//
// A list of parameters is such as "T x, float32 scale, raw int32 table". A type is one of Curium's or NumPy's names,
// or one letter, which takes the promoted type of its arguments and is a typedef in the code. There HFloat and BFloat
// are `float`, and Bit is `bool`. A `raw` array is not broadcast: the code indexes it, as one axis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curium/array.hpp"
#include "curium/reductions.hpp"

namespace curium {

namespace detail {
class Signature;
}

/// The most parameters that a snippet may have.
inline constexpr std::size_t max_snippet_parameters = 32;

class ElementwiseKernel {
 public:
  struct Definition {
    std::string inputs;
    std::string outputs;
    std::string operation;  ///< statements, in which `i` is the element's row-major position, of `_ind.size()`
    std::string name = "kernel";
    std::string preamble = {};  ///< declarations for the operation to use
  };

  /// For a call with no array to take them from.
  struct Extent {
    std::optional<std::int64_t> size = std::nullopt;
    std::optional<Device> device = std::nullopt;
  };

  /// Throws ArgumentError for a bad list of parameters. It compiles at the first call with each set of types.
  explicit ElementwiseKernel(Definition definition);

  std::size_t input_count() const;
  std::size_t output_count() const;

  /// Takes the inputs, and then every output or none. Returns the outputs; new ones start as zeros.
  std::vector<Array> operator()(std::span<const Operand> arguments, const Extent& extent) const;
  std::vector<Array> operator()(std::initializer_list<Operand> arguments) const { return (*this)(arguments, Extent()); }

 private:
  std::shared_ptr<const Definition> definition_;
  std::shared_ptr<const detail::Signature> signature_;
};

class ReductionKernel {
 public:
  struct Definition {
    std::string inputs;
    std::string output;
    std::string map;       ///< an expression for one element's state; `i` is its position through the reduced axes
    std::string reduce;    ///< an expression that merges the states `a` and `b`, in any order and grouping
    std::string finish;    ///< statements that set the output from the state `a` of `_count` elements
    std::string identity;  ///< the state of no elements
    std::string name = "kernel";
    std::string reduce_type = {};  ///< the C++ type of a state, of 16 bytes at most; if empty, the output's
    std::string preamble = {};
  };

  explicit ReductionKernel(Definition definition);

  /// Reduces the inputs, which are broadcast together. `options.nan` must be false.
  Array operator()(std::span<const Operand> inputs, const ReduceOptions& options = {}) const;
  Array operator()(std::initializer_list<Operand> inputs, const ReduceOptions& options = {}) const {
    return (*this)(std::span(inputs.begin(), inputs.size()), options);
  }

 private:
  std::shared_ptr<const Definition> definition_;
  std::shared_ptr<const detail::Signature> signature_;
};

}  // namespace curium
