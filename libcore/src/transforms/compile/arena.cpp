#include <algorithm>
#include <map>
#include <numeric>

#include "transforms/compile/passes.hpp"

namespace curium::detail {

namespace {

/// The first and the last launch that use a buffer.
struct Life {
  static constexpr int several_branches = -1;

  int first = INT32_MAX;
  int last = -1;
  int branch = 0;

  bool overlaps(const Life& other) const { return first <= other.last && other.first <= last; }
};

std::vector<Life> lives_of(std::span<const PlannedLaunch> launches, std::span<const VirtualBuffer> buffers,
                           std::span<const int> wanted) {
  const auto end = static_cast<int>(launches.size());
  std::vector<Life> lives(buffers.size());
  for (int index = 0; index < end; ++index) {
    const int branch = launches[index].branch;
    for (const RecordedCommand& command : launches[index].commands) {
      for (const RecordedUse& use : command.uses) {
        if (use.buffer == RecordedUse::no_buffer) continue;
        Life& life = lives[use.buffer];
        life = {std::min(life.first, index), index,
                life.last < 0 || life.branch == branch ? branch : Life::several_branches};
      }
    }
  }
  for (const int buffer : wanted) lives[buffer].last = end;
  for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer) {
    if (buffers[buffer].role == VirtualBuffer::Role::Result) lives[buffer].last = end;
    // Only within a branch does the order of the launches hold.
    if (lives[buffer].branch == Life::several_branches) lives[buffer] = {0, end, 0};
  }
  return lives;
}

/// Memory that is handed out for parts of a replay.
class Space {
 public:
  /// The lowest offset at which so many bytes are free for that life.
  std::int64_t find(std::int64_t bytes, const Life& life) const {
    std::vector<std::pair<std::int64_t, std::int64_t>> taken;
    for (auto era = eras_.lower_bound(life.first / era_length);
         era != eras_.end() && era->first <= life.last / era_length; ++era) {
      for (const Block& block : era->second) {
        if (block.life.overlaps(life)) taken.emplace_back(block.begin, block.end);
      }
    }
    std::ranges::sort(taken);
    std::int64_t offset = 0;
    for (const auto& [begin, end] : taken) {
      if (offset + bytes <= begin) break;
      offset = std::max(offset, round_up(end, arena_alignment));
    }
    return offset;
  }

  void take(std::int64_t offset, std::int64_t bytes, const Life& life) {
    for (int era = life.first / era_length; era <= life.last / era_length; ++era)
      eras_[era].push_back({offset, offset + bytes, life});
    size_ = std::max(size_, offset + bytes);
  }

  std::int64_t size() const { return size_; }

 private:
  /// Blocks are listed under each so many launches of their life, so that a search meets few others.
  static constexpr int era_length = 64;

  struct Block {
    std::int64_t begin;
    std::int64_t end;
    Life life;
  };

  std::map<int, std::vector<Block>> eras_;
  std::int64_t size_ = 0;
};

}  // namespace

ArenaLayout lay_out_arena(std::span<const PlannedLaunch> launches, std::span<const VirtualBuffer> buffers,
                          std::span<const int> wanted, ArenaLayout start, std::int64_t least_lent_bytes) {
  constexpr std::size_t most_lenders = 8;
  const std::vector<Life> lives = lives_of(launches, buffers, wanted);
  std::vector<int> by_size(buffers.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::erase_if(by_size, [&](int buffer) { return lives[buffer].first > lives[buffer].last; });
  // The latest come first among equals, so that a chain alternates between two places, and ends in its result.
  std::ranges::stable_sort(by_size, std::greater(),
                           [&](int buffer) { return std::pair(buffers[buffer].bytes, lives[buffer].first); });

  std::vector<std::pair<int, Space>> lenders;
  for (const int buffer : by_size) {
    const auto& [role, bytes, contents, varies] = buffers[buffer];
    if (role == VirtualBuffer::Role::Result && bytes >= least_lent_bytes && lenders.size() < most_lenders)
      lenders.emplace_back(buffer, Space()).second.take(0, bytes, lives[buffer]);
  }
  const auto borrow = [&](int buffer) {
    const std::int64_t bytes = buffers[buffer].bytes;
    for (auto& [result, space] : lenders) {
      if (bytes < least_lent_bytes || lives[result].branch != lives[buffer].branch) continue;
      const std::int64_t offset = space.find(bytes, lives[buffer]);
      if (offset + bytes > buffers[result].bytes) continue;
      space.take(offset, bytes, lives[buffer]);
      start.places[buffer] = {start.places[result].binding, offset};
      return true;
    }
    return false;
  };

  std::map<int, std::pair<Space, std::vector<int>>> branches;
  for (const int buffer : by_size) {
    if (buffers[buffer].role != VirtualBuffer::Role::Temporary || borrow(buffer)) continue;
    auto& [space, members] = branches[lives[buffer].branch];
    start.places[buffer] = {0, space.find(buffers[buffer].bytes, lives[buffer])};
    space.take(start.places[buffer].offset, buffers[buffer].bytes, lives[buffer]);
    members.push_back(buffer);
  }
  for (const auto& [branch, contents] : branches) {
    const std::int64_t base = round_up(start.bytes, arena_alignment);
    for (const int buffer : contents.second) start.places[buffer].offset += base;
    start.bytes = base + contents.first.size();
  }
  return start;
}

}  // namespace curium::detail
