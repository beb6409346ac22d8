// Spreads a graph's launches over parallel branches, each of which is captured from a stream: see GraphNode.

#include <algorithm>
#include <array>
#include <optional>

#include "transforms/compile/dependencies.hpp"
#include "transforms/compile/passes.hpp"

namespace curium::detail {

namespace {

constexpr int max_branches = 4;
/// A straight line takes the host the same time to launch however long it is. Each edge between branches adds to that.
constexpr int max_crossings = 3 * (max_branches - 1);

// In microseconds of a GPU's.
constexpr double kernel_time = 1.5;
constexpr double library_call_time = 4;
constexpr double crossing_time = 1.5;
constexpr double bytes_per_microsecond = 2e6;
/// A longer launch fills the GPU, and gains nothing from a neighbour.
constexpr double most_shared_time = 12;

struct Job {
  double time = 0;
  std::vector<int> predecessors;
};

double time_of(const RecordedCommand& command, std::span<const VirtualBuffer> buffers) {
  double bytes = 0;
  for (const Touch& touch : touches_of(command)) {
    if (touch.buffer >= 0) bytes += static_cast<double>(std::min(touch.end, buffers[touch.buffer].bytes) - touch.begin);
  }
  return (command.kernel() != nullptr ? kernel_time : library_call_time) + (bytes / bytes_per_microsecond);
}

std::vector<Job> jobs_of(std::span<const PlannedLaunch> launches, std::span<const VirtualBuffer> buffers) {
  std::vector<Job> jobs(launches.size());
  std::vector<std::vector<Touch>> touches(launches.size());
  for (std::size_t index = 0; index < launches.size(); ++index) {
    for (const RecordedCommand& command : launches[index].commands) {
      jobs[index].time = std::max(jobs[index].time, time_of(command, buffers));
      std::ranges::copy(touches_of(command), std::back_inserter(touches[index]));
    }
  }
  std::vector<std::vector<int>> predecessors = predecessors_of(touches);
  for (std::size_t index = 0; index < jobs.size(); ++index) jobs[index].predecessors = std::move(predecessors[index]);
  return jobs;
}

/// Gives each job in turn the branch on which it would start first. A higher `caution` changes branches less readily.
class BranchSchedule {
 public:
  struct Entry {
    int branch;
    double end;
    std::vector<int> waits;
    /// For each branch, how many jobs from the first are done by its end, if they are of that branch.
    std::array<int, max_branches> follows;
  };

  BranchSchedule(std::span<const Job> jobs, int most_branches, double caution) {
    for (const Job& job : jobs) {
      int best = 0;
      for (int branch = 1; job.time <= most_shared_time && branch < std::min(branches_ + 1, most_branches); ++branch) {
        if (start_of(job, branch, caution) < start_of(job, best, caution)) best = branch;
      }
      add(job, best);
    }
  }

  double end() const { return std::ranges::max(entries, {}, &Entry::end).end + (branches_ > 1 ? crossing_time : 0); }
  /// With those that fork the branches and join them at the end.
  int crossings() const { return waits_ + branches_ - 1; }

  std::vector<Entry> entries;

 private:
  double start_of(const Job& job, int branch, double crossing) const {
    double start = last_[branch] > 0 ? entries[last_[branch] - 1].end : 0;
    for (const int earlier : job.predecessors) {
      if (!is_followed(earlier, branch)) start = std::max(start, entries[earlier].end + crossing);
    }
    return start;
  }

  bool is_followed(int earlier, int branch) const {
    return last_[branch] > 0 && entries[last_[branch] - 1].follows[entries[earlier].branch] > earlier;
  }

  void add(const Job& job, int branch) {
    Entry entry{branch, start_of(job, branch, crossing_time) + job.time, {}, {}};
    if (last_[branch] > 0) entry.follows = entries[last_[branch] - 1].follows;
    for (const int earlier : job.predecessors) {
      const Entry& other = entries[earlier];
      if (entry.follows[other.branch] > earlier) continue;
      entry.waits.push_back(earlier);
      std::ranges::transform(entry.follows, other.follows, entry.follows.begin(), std::ranges::max);
    }
    waits_ += static_cast<int>(entry.waits.size());
    last_[branch] = entry.follows[branch] = static_cast<int>(entries.size()) + 1;
    branches_ = std::max(branches_, branch + 1);
    entries.push_back(std::move(entry));
  }

  std::array<int, max_branches> last_{};  ///< one more than the index of each branch's latest job
  int branches_ = 1;
  int waits_ = 0;
};

}  // namespace

void assign_branches(std::span<PlannedLaunch> launches, std::span<const VirtualBuffer> buffers) {
  constexpr double least_gain = 0.15;
  const std::vector<Job> jobs = jobs_of(launches, buffers);
  double in_line = 0;
  for (const Job& job : jobs) in_line += job.time;

  std::optional<BranchSchedule> best;
  for (int branches = 2; branches <= max_branches; ++branches) {
    for (double caution = crossing_time; caution < in_line; caution *= 2) {
      BranchSchedule schedule(jobs, branches, caution);
      if (schedule.crossings() > max_crossings) continue;
      if (schedule.end() < (best ? best->end() : (1 - least_gain) * in_line)) best = std::move(schedule);
      break;
    }
  }
  for (std::size_t index = 0; best && index < launches.size(); ++index) {
    launches[index].branch = best->entries[index].branch;
    launches[index].waits = std::move(best->entries[index].waits);
  }
}

}  // namespace curium::detail
