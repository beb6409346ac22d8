#include "types/op_rules.hpp"

#include <algorithm>

namespace curium {

static_assert(std::ranges::all_of(detail::op_rules,
                                  [](const detail::OpRule& rule) { return detail::rule_of(rule.op).op == rule.op; }),
              "the rows of op_table.def must be in the order of their numbers, without a gap");

int op_count() { return static_cast<int>(detail::op_rules.size()); }
std::string_view to_string(Op op) { return detail::rule_of(op).name; }
std::size_t arity(Op op) { return detail::rule_of(op).arity; }

bool is_math(Op op) {
  const detail::Domain domain = detail::rule_of(op).domain;
  return domain == detail::Domain::Math || domain == detail::Domain::RealMath;
}

}  // namespace curium
