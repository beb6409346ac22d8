#include "support/member_list.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <vector>

namespace curium::detail {
namespace {

using ::testing::ElementsAre;

struct Numbered : ListMember {
  explicit Numbered(int value) : number(value) {}

  int number;
};

TEST(MemberList, PassesOverThoseThatAVisitDestroys) {
  MemberList<Numbered> list;
  std::array<std::optional<Numbered>, 5> members;
  for (int number = 0; std::optional<Numbered> & member : members) list.add(member.emplace(number++));

  std::vector<int> visited;
  const auto visit = [&](const Numbered& member) {
    visited.push_back(member.number);
    if (member.number != 1) return;
    members[1].reset();
    members[2].reset();
  };
  list.each(visit);
  list.each(visit);
  EXPECT_THAT(visited, ElementsAre(0, 1, 3, 4, 0, 3, 4));
}

}  // namespace
}  // namespace curium::detail
