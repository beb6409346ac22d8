// How a public call on a file begins, and how its errors come to name the file.
#pragma once

#include <filesystem>
#include <string_view>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "ops/io/parsing.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/error.hpp"
#include "support/message.hpp"

namespace curium::detail {

/// `subject` is the start of the message, up to the file's name.
template <class Body>
auto naming_file(std::string_view subject, const std::filesystem::path& path, Body body) {
  before_blocking();
  try {
    return body();
  } catch (const Error& cause) {
    if (cause.kind() != ErrorKind::File && cause.kind() != ErrorKind::Type) throw;
    throw_error(cause.kind(), message(R"({} "{}": {})", subject, path.string(), cause.what()));
  }
}

template <class Body>
auto loading(const std::filesystem::path& path, Body body) {
  refuse_in_trace("reading a file", "load it before the call");
  return naming_file("cannot load", path, body);
}

template <class Body>
void saving(const std::filesystem::path& path, Body body) {
  refuse_in_trace("writing a file", "return the array, and save it after the call");
  naming_file("cannot save", path, body);
}

}  // namespace curium::detail
