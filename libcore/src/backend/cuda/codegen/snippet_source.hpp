#pragma once

#include <string>

#include "ir/snippet.hpp"

namespace curium::detail::cuda {

/// The parts of a generated kernel that make its results from its steps' values.
struct Epilogue {
  std::string result_type;
  std::string result;
  std::string definitions = {};        ///< at file scope
  std::string before_components = {};  ///< statements of Body::at
  std::string for_each_component = {};
  std::string after_components = {};
};

/// It stands on kernels/fused/snippet.cuh, and defines `user::at`, and for a reduction, `user::Reducer`.
Epilogue epilogue_of(const Snippet& snippet, bool reduces);

}  // namespace curium::detail::cuda
