#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "argument.hpp"

namespace curium::calls {

/// A call of a C function that succeeds.
struct Sample {
  std::string function;
  curium_status (*invoke)(const std::int64_t* words, curium_call* call);
  std::vector<Argument> arguments;      ///< all but the curium_call
  std::vector<Object> bystanders = {};  ///< objects that exist during the call, and change what it has to do
  bool needs_gpu = false;
  bool is_final = false;    ///< it cannot be made twice on the same objects, even if it has failed
  bool is_foreign = false;  ///< its work is another library's, which loads or compiles code

  friend std::ostream& operator<<(std::ostream& stream, const Sample& sample) { return stream << sample.function; }
};

/// At least one for each function of the headers that can fail.
const std::vector<Sample>& samples();

}  // namespace curium::calls
