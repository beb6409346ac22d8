// Refuses each allocation of each C function in turn, and each of those that evaluate its results.

#include <algorithm>
#include <iostream>
#include <map>
#include <string>

#include "runtime/allocation_faults.hpp"
#include "sample_test.hpp"
#include "support/environment.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace calls;
using Kind = AllocationFault::Kind;
using Duration = AllocationFault::Duration;

/// How far apart the refused allocations lie. Under compute-sanitizer, the host's many take long.
std::int64_t stride_of(Kind kind) {
  static const std::int64_t host_stride = std::stoll(detail::environment("CURIUM_FAULT_STRIDE").value_or("1"));
  return kind == Kind::Host ? std::max<std::int64_t>(host_stride, 1) : 1;
}

/// Reports how many faults the process has injected.
class Tally : public ::testing::Environment {
 public:
  void TearDown() override {
    if (faults.empty()) return;
    std::cout << "Allocations refused: " << faults[Kind::Device] << " of buffers and " << faults[Kind::Host]
              << " of the host's\n";
  }

  std::map<Kind, std::int64_t> faults;
};

Tally& tally = *static_cast<Tally*>(::testing::AddGlobalTestEnvironment(new Tally));

/// Holds so many handles that, but for `spare` of them, the table has to grow for the next.
class FullHandleTable {
 public:
  void fill(std::size_t spare) {
    for (curium_handle handle = 0; reserve_without_growing(handle);) held_.push_back(handle);
    for (; spare > 0 && !held_.empty(); --spare, held_.pop_back()) curium_release(held_.back(), nullptr);
  }

  ~FullHandleTable() {
    for (const curium_handle handle : held_) curium_release(handle, nullptr);
  }

 private:
  static bool reserve_without_growing(curium_handle& handle) {
    const AllocationFault fault(Kind::Host, Duration::Lasting, 0);
    return curium_reserve_handles(&handle, 1, nullptr) == CURIUM_OK;
  }

  std::vector<curium_handle> held_;
};

class OutOfMemory : public SampleTest {
 protected:
  /// Everything that a call which has succeeded leaves to be seen.
  static std::vector<std::string> outcome(const Call& call, const Objects& objects) {
    std::vector<std::string> all = contents_of(objects);
    for (const curium_handle result : call.handles()) all.push_back(contents_of(result));
    all.push_back(call.plain_results());
    return all;
  }

  void learn_what_is_right() {
    {
      Objects objects(device());
      const Call unmade(sample(), objects);
      before_ = contents_of(objects);
    }
    Objects objects(device());
    Call call(sample(), objects);
    ASSERT_EQ(call.run(), CURIUM_OK) << call.message();
    after_ = outcome(call, objects);
    handle_count_ = call.handles().size();
  }

  /// What is set up at first use stays set up, so these faults are not followed by a call that would do all of it.
  static void refuse_each_allocation_of_first_use() {
    for (std::int64_t survivors = 0;; survivors += stride_of(Kind::Host)) {
      Objects objects(device());
      Call call(sample(), objects);
      const curium_status status = run(call, Kind::Host, Duration::Once, survivors);
      if (!AllocationFault::has_struck()) return;
      ++tally.faults[Kind::Host];
      if (status != CURIUM_OK) {
        ASSERT_EQ(status, CURIUM_ERROR_OUT_OF_MEMORY) << call.message() << ", after " << survivors;
      }
    }
  }

  void refuse_each_allocation(Kind kind, Duration duration, FullHandleTable* table = nullptr) {
    for (std::int64_t survivors = 0; !HasFailure(); survivors += stride_of(kind)) {
      SCOPED_TRACE((::testing::Message() << (kind == Kind::Host ? "the host's" : "buffer") << " allocation "
                                         << survivors << (duration == Duration::Lasting ? " and all later ones" : "")));
      const std::int64_t live = live_bytes();
      const bool has_struck = try_once(kind, duration, survivors, table);
      if (table == nullptr) {
        EXPECT_EQ(live_bytes(), live);
      }
      if (!has_struck) return;
      ++tally.faults[kind];
    }
  }

  std::size_t handle_count() const { return handle_count_; }

 private:
  static curium_status run(Call& call, Kind kind, Duration duration, std::int64_t survivors) {
    const AllocationFault fault(kind, duration, survivors);
    return call.run();
  }

  bool try_once(Kind kind, Duration duration, std::int64_t survivors, FullHandleTable* table) const {
    Objects objects(device());
    Call call(sample(), objects);
    if (table != nullptr) table->fill(handle_count_ - 1);
    const curium_status status = run(call, kind, duration, survivors);
    if (status != CURIUM_OK) {
      expect_refusal(status, call.message(), kind, duration);
      EXPECT_FALSE(call.has_set_a_result());
      EXPECT_TRUE(contents_of(objects) == before_) << "an array has changed";
      if (sample().is_final) return AllocationFault::has_struck();
      if (call.run() != CURIUM_OK) ADD_FAILURE() << "it fails again: " << call.message();
    } else if (!AllocationFault::has_struck() && table == nullptr) {
      evaluate_results(call, kind, duration, AllocationFault::survivors_left());
    }
    if (!HasFailure()) {
      EXPECT_TRUE(outcome(call, objects) == after_) << "the outcome is not what it is without a fault";
    }
    return AllocationFault::has_struck();
  }

  static void evaluate_results(const Call& call, Kind kind, Duration duration, std::int64_t survivors) {
    curium_call circumstances{};
    curium_status status = CURIUM_OK;
    std::vector<curium_handle> arrays = call.handles();
    std::erase_if(arrays, [](curium_handle handle) {
      curium_array_info info{};
      return curium_array_describe(handle, &info, nullptr) != CURIUM_OK ||
             (info.flags & (CURIUM_ARRAY_ALLOCATED | CURIUM_ARRAY_TRACED)) != CURIUM_ARRAY_ALLOCATED;
    });
    {
      const AllocationFault fault(kind, duration, survivors);
      for (const curium_array array : arrays) {
        if (status == CURIUM_OK) status = curium_array_evaluate(array, &circumstances);
      }
    }
    if (status != CURIUM_OK)
      expect_refusal(status, circumstances.message != nullptr ? circumstances.message : "", kind, duration);
    curium_string_free(circumstances.message);
  }

  static void expect_refusal(curium_status status, const std::string& message, Kind kind, Duration duration) {
    EXPECT_EQ(status, CURIUM_ERROR_OUT_OF_MEMORY) << message;
    if (kind == Kind::Host && duration == Duration::Lasting) return;  // there is no memory for a message
    EXPECT_THAT(message,
                ::testing::ContainsRegex(kind == Kind::Host ? "out of .*memory.* [0-9]+ bytes" : "[1-9][0-9]* bytes"));
  }

  std::vector<std::string> before_;
  std::vector<std::string> after_;
  std::size_t handle_count_ = 0;
};

CURIUM_SAMPLE_SUITE(OutOfMemory);

CURIUM_DEVICE_SUITE(InjectedFaults);

TEST_P(InjectedFaults, ReachTheAllocators) {
  const Array pending = seq({8}, 0, 1, DType::DFloat, device());
  const auto evaluate_without = [&](Kind kind) {
    const AllocationFault fault(kind, Duration::Once, 0);
    pending.evaluate();
  };
  EXPECT_THROW(evaluate_without(Kind::Host), std::bad_alloc);
  EXPECT_THAT([&] { evaluate_without(Kind::Device); }, ThrowsMessage<OutOfMemoryError>(HasSubstr("allocate 64 bytes")));
}

TEST_P(OutOfMemory, IsAnErrorThatChangesNothing) {
  if (!sample().is_foreign) refuse_each_allocation_of_first_use();
  ASSERT_NO_FATAL_FAILURE(learn_what_is_right());
  for (const Kind kind : {Kind::Device, Kind::Host}) {
    for (const Duration duration : {Duration::Once, Duration::Lasting}) refuse_each_allocation(kind, duration);
  }
  if (handle_count() == 0 || device() != CURIUM_CPU) return;
  SCOPED_TRACE("the table of handles is full");
  FullHandleTable table;
  refuse_each_allocation(Kind::Host, Duration::Once, &table);
}

}  // namespace
}  // namespace curium::testing
