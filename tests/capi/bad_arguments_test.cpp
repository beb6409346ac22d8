// Spoils each argument of each function in every way that it can be wrong, one at a time.

#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "sample_test.hpp"

namespace curium::calls {
namespace {

using Statuses = std::vector<curium_status>;

/// What to put in an argument's place.
struct Fault {
  std::string name;
  Argument argument;
  Statuses answers;  ///< if there are none, the call may succeed, or give any error but an internal one
};

using Faults = std::vector<Fault>;

const Statuses bad_argument{CURIUM_ERROR_ARGUMENT};

/// Some lengths are also held against a limit, or against another array's.
const Statuses bad_length{CURIUM_ERROR_ARGUMENT, CURIUM_ERROR_RANGE, CURIUM_ERROR_SHAPE};

void add_words(Faults& faults, const std::vector<std::int64_t>& words, const Statuses& answers, std::size_t width) {
  for (const std::int64_t word : words) {
    if (width == sizeof word || word == static_cast<std::int32_t>(word))
      faults.push_back({std::to_string(word), {.word = word, .width = width}, answers});
  }
}

/// Its slot has since been given to an array, and freed again.
curium_handle released_handle() {
  const curium_handle first = Objects(CURIUM_CPU)[Object::Single];
  Objects{CURIUM_CPU}[Object::Single];
  return first;
}

/// Those that no function takes.
std::vector<std::int64_t> dead_handles() { return {static_cast<std::int64_t>(released_handle()), -1, 1, INT64_MIN}; }

Faults handle_faults(const Argument& handle, const Sample& sample) {
  const Statuses bad_handle{CURIUM_ERROR_HANDLE};
  Faults faults;
  add_words(faults, dead_handles(), bad_handle, handle.width);
  if (!handle.is_optional) add_words(faults, {0}, bad_handle, handle.width);
  if (sample.function.starts_with("curium_release")) return faults;
  for (const Object other : {Object::Single, Object::Stream, Object::Generator}) {
    const auto wanted = static_cast<Object>(handle.word);
    if (other != wanted && !(is_array(other) && is_array(wanted)))
      faults.push_back({"a handle of another kind", {Role::Handle, static_cast<std::int64_t>(other)}, bad_handle});
  }
  return faults;
}

Faults number_faults(const Argument& number) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Faults faults;
  const auto add = [&](const std::vector<std::int64_t>& words, const Statuses& answers) {
    add_words(faults, words, answers, number.width);
  };
  const auto bits = [](double value) { return std::bit_cast<std::int64_t>(value); };
  switch (number.role) {
    case Role::Integer: add({-1, INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX}, {}); break;
    case Role::Real: add({bits(NAN), bits(infinity), bits(-infinity), bits(1e308), bits(-1e308)}, {}); break;
    case Role::Flags: add({-1, std::int64_t{1} << 30, std::int64_t{1} << 32}, bad_argument); break;
    case Role::Length: add({-2, INT64_MIN, INT64_MAX}, bad_length); break;
    case Role::Axis: add({CURIUM_MAX_RANK, INT64_MIN, INT64_MAX}, {CURIUM_ERROR_DIMENSION}); break;
    case Role::Device: add({-2, 999, INT32_MIN, INT32_MAX}, {CURIUM_ERROR_DEVICE}); break;
    case Role::Count: add({-1, INT32_MIN, INT64_MIN}, bad_argument); break;
    case Role::Choice:
      add({number.least - 1, INT32_MIN, INT64_MIN}, bad_argument);
      if (number.most < INT32_MAX)
        add({number.most + 1, INT32_MAX, (std::int64_t{1} << 32) + number.word}, bad_argument);
      break;
    default: break;
  }
  return faults;
}

Faults pointer_faults(const Argument& pointer) {
  Faults faults;
  const bool is_list = pointer.role == Role::List || pointer.role == Role::Shape;
  if (is_list && pointer.parts.empty()) return faults;
  if (is_list) faults.push_back({"an empty list", {pointer.role}, {}});
  if (pointer.is_optional) {
    faults.push_back({"null", fixed(0), {}});
  } else {
    faults.push_back({"null", fixed(0), bad_argument});
  }
  if (pointer.role == Role::Shape) {
    const auto of = [](std::size_t rank, std::int64_t length) {
      return Argument{.role = Role::Shape, .parts = std::vector(rank, fixed(length))};
    };
    faults.push_back({"lengths whose product wraps to 0", of(2, std::int64_t{1} << 32), bad_length});
    faults.push_back({"too many lengths", of(CURIUM_MAX_RANK + 1, 1), bad_argument});
  }
  if (pointer.role == Role::Bytes || pointer.role == Role::Buffer) {
    for (const std::int64_t bytes : {std::int64_t{0}, pointer.word - 1, pointer.word + 1})
      faults.push_back({std::to_string(bytes) + " bytes", {pointer.role, bytes}, bad_argument});
  }
  return faults;
}

/// The argument's own faults, and those of each of its parts.
Faults faults_of(const Argument& argument, const Sample& sample) {
  if (argument.role == Role::Handle) return handle_faults(argument, sample);
  Faults faults = argument.is_pointer() ? pointer_faults(argument) : number_faults(argument);
  for (std::size_t part = 0; part < argument.parts.size(); ++part) {
    for (const Fault& fault : faults_of(argument.parts[part], sample)) {
      faults.push_back({fault.name + " in part " + std::to_string(part), argument, fault.answers});
      faults.back().argument.parts[part] = fault.argument;
    }
  }
  return faults;
}

class BadArguments : public SampleTest {
 protected:
  static void expect_answer(const Sample& spoilt, const Statuses& answers, curium_call circumstances = {}) {
    const std::int64_t live = live_bytes();
    std::vector<std::string> before;
    {
      Objects objects(device());
      const Call unmade(spoilt, objects);
      before = contents_of(objects);
    }
    {
      Objects objects(device());
      Call call(spoilt, objects);
      const curium_status status = call.run(circumstances);
      EXPECT_NE(status, CURIUM_ERROR_INTERNAL) << call.message();
      if (!answers.empty()) {
        EXPECT_THAT(answers, ::testing::Contains(status)) << call.message();
      }
      if (status == CURIUM_OK) return;
      EXPECT_NE(call.message(), "");
      EXPECT_FALSE(call.has_set_a_result());
      EXPECT_TRUE(contents_of(objects) == before) << "an array has changed";
    }
    EXPECT_EQ(live_bytes(), live);
  }

  /// The sample with a fault in one argument. A count stays as it was if its list becomes null.
  static Sample with(std::size_t position, const Argument& argument) {
    Sample spoilt = sample();
    const Argument good = std::exchange(spoilt.arguments[position], argument);
    const bool has_count = position + 1 < spoilt.arguments.size() && spoilt.arguments[position + 1].role == Role::Count;
    if (has_count && argument.role == Role::Fixed)
      spoilt.arguments[position + 1] = fixed(good.word + good.parts.size());
    return spoilt;
  }
};

CURIUM_SAMPLE_SUITE(BadArguments);

TEST_P(BadArguments, AreAnsweredWithAStatus) {
  {
    Objects objects(device());
    Call call(sample(), objects);
    ASSERT_EQ(call.run(), CURIUM_OK) << call.message();
  }
  for (std::size_t position = 0; position < sample().arguments.size(); ++position) {
    for (const Fault& fault : faults_of(sample().arguments[position], sample())) {
      // A user's kernel would run on whatever it was given.
      if (fault.answers.empty() && sample().is_foreign) continue;
      SCOPED_TRACE("argument " + std::to_string(position) + " is " + fault.name);
      expect_answer(with(position, fault.argument), fault.answers);
    }
  }

  SCOPED_TRACE("the curium_call is bad");
  const auto circumstances = [](std::int32_t garbage, curium_stream stream) {
    return curium_call{garbage, 0, nullptr, stream, 0, nullptr, 0, nullptr, {}};
  };
  Objects others(CURIUM_CPU);
  expect_answer(sample(), bad_argument, circumstances(CURIUM_GARBAGE_FULLY_COLLECTED + 1, 0));
  expect_answer(sample(), {CURIUM_ERROR_HANDLE}, circumstances(0, released_handle()));
  expect_answer(sample(), {CURIUM_ERROR_HANDLE}, circumstances(0, others[Object::Single]));
}

TEST(Samples, CoverEveryFunctionOfTheHeaders) {
  // These cannot fail.
  std::set<std::string> covered{"curium_abi_version", "curium_string_free", "curium_version"};
  covered.insert({"curium_world_send", "curium_world_receive"});  // they need another rank: see tests/ruby/distributed
  for (const Sample& sample : samples()) covered.insert(sample.function);
  const std::set<std::string> declared{
#include "declared_functions.inc"
  };
  EXPECT_THAT(covered, ::testing::ContainerEq(declared)) << "add a call under tests/calls/samples";
}

}  // namespace
}  // namespace curium::calls
