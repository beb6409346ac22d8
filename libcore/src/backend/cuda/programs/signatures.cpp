#include "backend/cuda/programs/signatures.hpp"

#include "support/demangle.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Without anonymous namespaces, which the source does not spell.
std::optional<std::string> demangled(const std::string& symbol) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::optional<std::string> text = demangle(symbol);
  while (text && text->find(anonymous) != nowhere) text->erase(text->find(anonymous), anonymous.size());
  return text;
}

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == nowhere ? "" : std::string(text.substr(first, text.find_last_not_of(' ') + 1 - first));
}

struct List {
  std::string head;
  std::vector<std::string> items;
};

/// Splits "head(a, b)" or "head<a, b>" at its last list.
List last_list(std::string_view text) {
  List list;
  std::size_t end = text.size() - 1;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] == ')' || text[at] == '>') ++depth;
    if (text[at] == '(' || text[at] == '<') --depth;
    if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
    if (std::string item = trimmed(text.substr(at + 1, end - at - 1)); !item.empty())
      list.items.insert(list.items.begin(), std::move(item));
    end = at;
    if (depth <= 0) break;
  }
  list.head = text.substr(0, end);
  return list;
}

/// The text of each parameter of an entry, such as ".param .f32 scale_param_0".
std::vector<std::string> ptx_parameters(std::string_view ptx, const std::string& symbol) {
  for (std::size_t at = ptx.find(".entry"); at != nowhere; at = ptx.find(".entry", at + 1)) {
    const std::size_t name = ptx.find_first_not_of(" \t\r\n", at + std::string_view(".entry").size());
    const std::size_t end = ptx.find(')', name);
    if (end != nowhere && ptx.substr(name, ptx.find_first_of("( \t\r\n", name) - name) == symbol)
      return last_list(ptx.substr(name, end + 1 - name)).items;
  }
  return {};
}

Parameter sized_parameter(std::size_t size, std::string_view ptx_text) {
  const auto has = [&](std::string_view word) { return ptx_text.find(word) != nowhere; };
  if (!has("[") && (has(".f32") || has(".f64"))) return parameter_of(has(".f32") ? "float" : "double", size);
  Parameter parameter{.type = message("{} bytes", size), .size = size};
  if (!has("[") && (has(message(".u{}", 8 * size)) || has(message(".s{}", 8 * size))))
    parameter.element = DType::UInt64;
  return parameter;
}

}  // namespace

Declaration declaration_of(const std::string& symbol) {
  const std::optional<std::string> text = demangled(symbol);
  if (!text) return {symbol, std::nullopt};
  List list = last_list(*text);
  if (constexpr std::string_view result = "void "; list.head.starts_with(result)) list.head.erase(0, result.size());
  return {std::move(list.head), std::move(list.items)};
}

std::optional<std::size_t> parameter_count(const std::string& symbol, std::string_view ptx) {
  if (const auto types = declaration_of(symbol).types) return types->size();
  const std::size_t count = ptx_parameters(ptx, symbol).size();
  return count > 0 ? std::optional(count) : std::nullopt;
}

std::vector<Parameter> parameters_of(const std::string& symbol, std::span<const std::size_t> sizes,
                                     std::string_view ptx) {
  const std::vector<std::string> types = declaration_of(symbol).types.value_or(std::vector<std::string>());
  const std::vector<std::string> in_ptx = ptx_parameters(ptx, symbol);
  std::vector<Parameter> parameters;
  parameters.reserve(sizes.size());
  for (std::size_t position = 0; position < sizes.size(); ++position) {
    parameters.push_back(types.size() == sizes.size()
                             ? parameter_of(types[position], sizes[position])
                             : sized_parameter(sizes[position], in_ptx.size() == sizes.size() ? in_ptx[position] : ""));
  }
  return parameters;
}

// Every name has a prefix, since the user's macros apply here. Deduction, unlike decltype, tells a kernel called `all`
// from the built-in function.
const std::string_view probe_source = R"(
template <class CuriumT, bool = __is_enum(CuriumT)> struct CuriumPlain { typedef CuriumT curium_type; };
template <class CuriumT> struct CuriumPlain<CuriumT, true> { typedef __underlying_type(CuriumT) curium_type; };
template <class, class, int> struct CuriumParameter {};
template <class...> struct CuriumList {};
template <class... CuriumT>
__device__ CuriumList<CuriumParameter<CuriumT, typename CuriumPlain<CuriumT>::curium_type, sizeof(CuriumT)>...>
curium_parameters(void (*)(CuriumT...));
template <class> __global__ void curium_probe() {}
)";

std::string probe_of(std::string_view kernel) {
  return message("curium_probe<decltype(curium_parameters({}))>", kernel);
}

std::vector<Parameter> probed_parameters(const std::string& probe_symbol) {
  std::vector<Parameter> parameters;
  for (const std::string& text : last_list(last_list(declaration_of(probe_symbol).name).items.at(0)).items) {
    const std::vector<std::string> facts = last_list(text).items;
    Parameter& parameter = parameters.emplace_back(parameter_of(facts.at(1), std::stoul(facts.at(2))));
    parameter.type = facts[0];
    if (parameter.kind == Parameter::Kind::Unknown) parameter.kind = Parameter::Kind::Record;
  }
  return parameters;
}

}  // namespace curium::detail::cuda
