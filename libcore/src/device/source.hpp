// A user's source text, and the files that it includes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace curium::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Source {
  std::string text;
  /// What the log calls it. Quoted includes are looked for beside it.
  std::filesystem::path path;
  std::vector<std::string> options = {};
  std::vector<std::string> defines = {};  ///< "NAME=VALUE"
  std::vector<std::filesystem::path> include_folders = {};
};

/// What to compile, under the source's own line numbers. The defines are not given as options, because NVRTC applies
/// those to its built-in header, which a `T` breaks, and OpenCL splits them at spaces.
std::string text_with_defines(const Source& source);

/// Throws FileError, with the path and the cause.
std::string read_file(const std::filesystem::path& path);

/// The path and text of every file in the user's folders that the source could include, however indirectly.
/// No compiler that we use lists them, so conditions are ignored, and every folder's match counts.
/// There is no answer if a macro names one.
std::optional<std::string> included_text(const Source& source);

}  // namespace curium::detail
