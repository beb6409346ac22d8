// Reads its input as a sequence of C calls: samples whose arguments are varied, on the handles of earlier calls.
//
// Pointers and counts always tell the truth about their memory, since no library could check that. Everything else
// may be wrong. No call may crash, give an internal error, set a result as it fails, or leave memory behind.

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numeric>

#include "call.hpp"
#include "samples/notation.hpp"

namespace curium::calls {
namespace {

constexpr int max_calls = 48;

/// While a larger array exists, calls are told not to take long.
constexpr std::int64_t max_quick_size = 4096;

constexpr std::array<std::int64_t, 16> extremes{33,
                                                255,
                                                256,
                                                1025,
                                                65'536,
                                                INT32_MAX,
                                                INT32_MIN,
                                                std::int64_t{1} << 31,
                                                INT64_MAX,
                                                INT64_MIN,
                                                -1 + INT64_MAX,
                                                1 + INT64_MIN,
                                                std::int64_t{1} << 25,
                                                std::int64_t{1} << 32,
                                                std::int64_t{1} << 50,
                                                std::int64_t{1} << 62};
constexpr std::array<double, 12> reals{0, -0.0, 0.5, -1, 2, 100, 1e19, 1e39, -1e308, 5e-324, INFINITY, NAN};

struct Tally {
  ~Tally() { std::cerr << "calls: " << calls << ", of which " << successes << " succeeded\n"; }

  std::int64_t calls = 0;
  std::int64_t successes = 0;
} tally;

/// libFuzzer saves the input at an exit. It misses an abort once PoCL's LLVM has set signal handlers of its own.
[[noreturn]] void fail() { std::exit(EXIT_FAILURE); }

std::int64_t size_of(curium_handle handle) {
  curium_array_info info{};
  if (curium_array_describe(handle, &info, nullptr) != CURIUM_OK) return 0;
  return std::accumulate(
      info.shape, info.shape + info.rank, std::int64_t{1},
      [](std::int64_t size, std::int64_t length) { return size * std::max<std::int64_t>(length, 1); });
}

bool is_quick(const Sample& sample) {
  const auto is_large = [](const Argument& argument) {
    return argument.role == Role::Handle && argument.word == static_cast<std::int64_t>(Object::Large);
  };
  return !sample.is_foreign && std::ranges::none_of(sample.arguments, is_large);
}

/// Lists that stand side by side share the count after the last, so none may be shorter than that one.
void even_out_lists(std::vector<Argument>& arguments) {
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const Argument& before = arguments[i - 1];
    Argument& list = arguments[i];
    if (before.role == Role::List && list.role == Role::List)
      list.parts.resize(std::min(list.parts.size(), before.parts.size()));
  }
}

class Session {
 public:
  explicit Session(FuzzedDataProvider& input) : input_(input) {}
  ~Session() {
    for (const curium_handle handle : handles_) curium_release(handle, nullptr);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void call_next() {
    Sample sample = samples()[below(samples().size())];
    if (!is_quick(sample)) return;
    sample.bystanders.clear();
    for (Argument& argument : sample.arguments) vary(argument);
    even_out_lists(sample.arguments);
    if (!can_make_objects(sample)) return;

    Call call(sample, objects_);
    const curium_status status = call.run(circumstances());
    report(sample, status, call);
    ++tally.calls;
    if (status != CURIUM_OK) return;
    ++tally.successes;
    for (const curium_handle handle : call.take_handles()) {
      handles_.push_back(handle);
      has_large_array_ |= size_of(handle) > max_quick_size;
      if (!has_large_array_ && one_in(3)) contents_of(handle);
    }
  }

 private:
  std::size_t below(std::size_t count) { return input_.ConsumeIntegralInRange<std::size_t>(0, count - 1); }
  /// False for a byte of zero, so that a short input keeps to the samples.
  bool one_in(std::size_t count) { return below(count) == count - 1; }

  std::int64_t any_integer() {
    return one_in(6) ? extremes.at(below(extremes.size())) : static_cast<std::int64_t>(below(12)) - 3;
  }

  /// Most often a recent result; perhaps of another kind, or released.
  std::int64_t any_handle() {
    if (handles_.empty() || one_in(32)) return any_integer();
    return static_cast<std::int64_t>(
        handles_[handles_.size() - 1 - below(one_in(2) ? handles_.size() : std::min<std::size_t>(handles_.size(), 3))]);
  }

  Argument any_array() {
    if (!handles_.empty() && !one_in(3)) return fixed(any_handle());
    return notation::the(static_cast<Object>(below(static_cast<std::size_t>(Object::Large))));
  }

  void vary_value(Argument& value) {
    const auto kind = static_cast<std::int64_t>(below(CURIUM_VALUE_COMPLEX + 1));
    const Argument number =
        kind < CURIUM_VALUE_REAL ? fixed(any_integer()) : notation::real(reals.at(below(reals.size())));
    value.parts = {fixed(kind), kind == CURIUM_VALUE_ARRAY ? any_array() : number, notation::real(below(3))};
  }

  void vary_list(Argument& list) {
    const std::vector<Argument> models = list.parts.empty() ? std::vector{notation::axis(0)} : list.parts;
    list.parts.resize(one_in(16) ? CURIUM_MAX_RANK - 1 + below(3) : below(5));
    for (Argument& part : list.parts) part = models[below(models.size())];
  }

  void vary(Argument& argument) {
    if (one_in(argument.is_result() ? 24 : 3)) replace(argument);
    for (Argument& part : argument.parts) vary(part);
  }

  void replace(Argument& argument) {
    const auto set = [&](std::int64_t word) { argument = {.word = word, .width = argument.width}; };
    switch (argument.role) {
      case Role::Integer:
      case Role::Length:
      case Role::Axis: return set(any_integer());
      case Role::Real: return set(std::bit_cast<std::int64_t>(reals.at(below(reals.size()))));
      case Role::Choice:
      case Role::Flags: return set(one_in(16) ? any_integer() : below(std::min<std::int64_t>(argument.most, 255) + 1));
      case Role::Handle:
        if (is_array(static_cast<Object>(argument.word)))
          argument = any_array();
        else if (one_in(2))
          set(any_handle());
        return;
      case Role::Count: argument.word = one_in(16) ? -1 : 0; return;
      case Role::Value: return vary_value(argument);
      case Role::List:
      case Role::Shape: return vary_list(argument);
      case Role::Text:
        argument.text.replace(below(argument.text.size() + 1), below(4), input_.ConsumeRandomLengthString(12));
        return;
      case Role::Bytes:
      case Role::Buffer: argument.word = below(129); return;
      case Role::HandleResult: return set(0);
      default: return;
    }
  }

  /// An earlier call may have freed or released what an object is made from.
  bool can_make_objects(const Sample& sample) {
    try {
      const Call unmade(sample, objects_);
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  curium_call circumstances() {
    curium_call call{};
    call.nonblocking = has_large_array_ || one_in(16) ? 1 : 0;
    call.garbage = static_cast<std::int32_t>(below(CURIUM_GARBAGE_FULLY_COLLECTED + 1));
    if (one_in(16)) call.stream = one_in(2) ? any_handle() : objects_[Object::Stream];
    return call;
  }

  static void report(const Sample& sample, curium_status status, const Call& call) {
    static const bool is_traced = std::getenv("CURIUM_FUZZ_TRACE") != nullptr;
    const bool is_retry = status == CURIUM_RETRY_COLLECT || status == CURIUM_RETRY_BLOCKING;
    const bool is_sound = status == CURIUM_OK || (status != CURIUM_ERROR_INTERNAL && !call.has_set_a_result() &&
                                                  call.message().empty() == is_retry);
    if (is_traced || !is_sound) std::cerr << sample.function << ": " << status << ' ' << call.message() << '\n';
    if (!is_sound) fail();
  }

  FuzzedDataProvider& input_;
  Objects objects_{CURIUM_CPU};
  std::vector<curium_handle> handles_;
  bool has_large_array_ = false;
};

}  // namespace
}  // namespace curium::calls

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {  // NOLINT(readability-identifier-naming)
  return setenv("CURIUM_MEMORY_LIMIT", "1M", 1);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace curium::calls;
  FuzzedDataProvider input(data, size);
  {
    Session session(input);
    for (int call = 0; call < max_calls && input.remaining_bytes() > 0; ++call) session.call_next();
  }
  if (live_bytes() == 0) return 0;
  std::cerr << live_bytes() << " bytes are left once every handle is released\n";
  fail();
}
