#include "backend/cuda/codegen/snippet_source.hpp"

#include <string_view>

#include "support/message.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {
namespace {

using Argument = Snippet::Argument;
using Role = Argument::Role;

constexpr std::string_view opening_pattern = R"(#include "backend/cuda/kernels/fused/snippet.cuh"

namespace user {{
using namespace curium::snippet;
{}{}
)";

// In the loop, `continue` ends the element's work, as `return` does.
constexpr std::string_view map_pattern = R"(__forceinline__ void at(const long i, const Count _ind{}) {{
  do {{{};
  }} while (false);
}}
}}
#line 1 "generated"
)";

constexpr std::string_view reduction_pattern = R"(struct Reducer : Reducing<{0}> {{
  static State identity() {{ return State({1}); }}
  static State merge(const State a, const State b) {{ return ({2}); }}
  static auto finish(const State a, const long _count) {{
    {3} {4}{{}};{5};
    return plain({4});
  }}
}};

__forceinline__ Reducer::State at(const long i, Count{6}) {{ return ({7}); }}
}}
#line 1 "generated"
)";

/// The user's text, numbered from its own first line in the compiler's messages.
std::string quoted(const Snippet& snippet, std::string_view part, std::string_view text) {
  return message("\n#line 1 \"{} ({})\"\n{}\n", snippet.name, part, text);
}

std::string element_type(const Argument& argument) {
  return message("curium::scalar::{}", element_type_name(argument.dtype));
}

std::string seen_type(const Argument& argument) { return message("Seen<{}>", element_type(argument)); }

std::string parameter(const Argument& argument) {
  switch (argument.role) {
    case Role::Input: return message(", const {} {}", seen_type(argument), argument.name);
    case Role::Output: return message(", {}& {}", seen_type(argument), argument.name);
    case Role::RawInput: return message(", const Raw<const {}> {}", element_type(argument), argument.name);
    case Role::RawOutput: break;
  }
  return message(", const Raw<{}> {}", element_type(argument), argument.name);
}

/// Adds the argument to the call, and if it is an output, what carries it back to memory.
std::string pass(const Argument& argument, Epilogue& epilogue) {
  if (argument.is_raw())
    return message(", {{in.accesses[{}].origin, constant<i64>(in.constants[{}])}}", argument.access, argument.value);
  if (argument.role == Role::Input) return message(", widen(v{})", argument.value);
  const std::string type = element_type(argument);
  epilogue.before_components += message("    Vector<{}, VectorWidth> output{};\n", type, argument.access);
  epilogue.after_components += message("    store(in.accesses[{0}], point, output{0});\n", argument.access);
  return message(", snippet::Written(output{}.component[i], v{}).get()", argument.access, argument.value);
}

}  // namespace

Epilogue epilogue_of(const Snippet& snippet, bool reduces) {
  Epilogue epilogue;
  std::string aliases;
  std::string parameters;
  std::string call = message("::user::at(position(in.accesses[{}], here), {{in.extent.kept}}", snippet.positions);
  for (const Argument& argument : snippet.arguments) {
    // C++ allows a typedef to be repeated.
    if (argument.placeholder != 0) aliases += message("typedef {} {};\n", seen_type(argument), argument.placeholder);
    if (reduces && argument.is_output()) continue;
    parameters += parameter(argument);
    call += pass(argument, epilogue);
  }
  call += ')';
  epilogue.definitions = message(opening_pattern, aliases, quoted(snippet, "preamble", snippet.preamble));
  if (!reduces) {
    epilogue.definitions += message(map_pattern, parameters, quoted(snippet, "operation", snippet.body));
    epilogue.for_each_component = message("      {};\n", call);
    epilogue.result_type = "Nothing";
    epilogue.result = "{}";
    return epilogue;
  }
  const Argument& output = snippet.arguments.back();
  epilogue.definitions += message(
      reduction_pattern,
      snippet.state_type.empty() ? seen_type(output) : quoted(snippet, "reduce_type", snippet.state_type),
      quoted(snippet, "identity", snippet.identity), quoted(snippet, "reduce", snippet.merge), seen_type(output),
      output.name, quoted(snippet, "finish", snippet.finish), parameters, quoted(snippet, "map", snippet.body));
  epilogue.result_type = "::user::Reducer::Lifted";
  epilogue.result = message("{{{}}}", call);
  return epilogue;
}

}  // namespace curium::detail::cuda
