// The arguments of a C function as data, so that a test can spoil any one of them and a fuzzer can vary them all.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "objects.hpp"

namespace curium::calls {

/// What an argument, or a field of one, stands for.
enum class Role : std::uint8_t {
  Fixed,    ///< a word that is passed as it is
  Integer,  ///< any will do, or get an error of the function's own
  Real,     ///< likewise
  Choice,   ///< from `least` to `most`
  Flags,    ///< some of the bits of `most`
  Length,   ///< of an array
  Axis,
  Device,  ///< the one under test
  Count,   ///< of the items of the last list or buffer, plus `word`
  Handle,  ///< to the Object that `word` names
  Fields,  ///< its parts, side by side
  Value,   ///< likewise, a curium_value

  // The rest are pointers.
  Record,  ///< to its parts
  List,    ///< to its parts; a count follows it, or the last of several
  Shape,   ///< a list of lengths
  Text,    ///< to `text`, which may be any
  Name,    ///< to `text`, which names a file, a library or code to run, and so is never varied
  Bytes,   ///< to `word` bytes, which a count follows
  Buffer,  ///< likewise, for a result
  Result,  ///< to `word` bytes, for a result
  VaryingResult,
  HandleResult,
  StringResult,
  TensorResult,  ///< which has its deleter at the offset `least`
};

struct Argument {
  Role role = Role::Fixed;
  std::int64_t word = 0;
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::vector<Argument> parts = {};
  std::string text = {};
  std::size_t width = 8;     ///< in bytes
  bool is_optional = false;  ///< it may be null

  bool is_pointer() const { return role >= Role::Record; }
  bool is_result() const { return role >= Role::Buffer; }
};

inline Argument fixed(std::int64_t word) { return {Role::Fixed, word}; }

}  // namespace curium::calls
