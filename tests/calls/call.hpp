#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "samples.hpp"

namespace curium::calls {

/// A sample's arguments in memory, each in an allocation of just its size. It owns the results.
class Call {
 public:
  Call(const Sample& sample, Objects& objects);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// It allocates nothing itself. After a failure it may be run again.
  curium_status run(curium_call circumstances = {});

  /// Empty unless the last run gave one.
  std::string message() const { return message_ != nullptr ? message_ : ""; }

  bool has_set_a_result() const;

  // These are for a call that has succeeded.
  std::vector<curium_handle> handles() const;
  std::vector<curium_handle> take_handles();
  /// The results that are no handles, and are the same each time.
  std::string plain_results() const;

 private:
  struct Memory {
    Role role;
    bool is_result;
    std::int64_t deleter_offset;
    std::vector<char> bytes;

    template <class T>
    T as() const {
      return *reinterpret_cast<const T*>(bytes.data());
    }

    void each_handle(const auto& visit) const;
  };

  std::int64_t word_of(const Argument& argument, Objects& objects);
  void append(std::vector<char>& bytes, const Argument& argument, Objects& objects);

  const Sample& sample_;
  std::vector<std::int64_t> words_;
  std::deque<Memory> memory_;
  std::int64_t last_count_ = 0;
  char* message_ = nullptr;
  bool has_succeeded_ = false;
};

/// An array's type, shape and elements, or the status of reading them. Empty for any other handle.
std::string contents_of(curium_handle handle);

std::int64_t live_bytes();

}  // namespace curium::calls
