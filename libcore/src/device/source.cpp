#include "device/source.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <string_view>

#include "curium/error.hpp"
#include "support/file.hpp"
#include "support/message.hpp"

namespace curium::detail {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view without_trailing_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// The values of an option that is written as "-Ivalue", "-I=value", "-I value" or in two strings.
std::vector<std::string> values_of(const std::vector<std::string>& options,
                                   std::initializer_list<std::string_view> spellings) {
  std::vector<std::string> values;
  for (auto option = options.begin(); option != options.end(); ++option) {
    for (const std::string_view spelling : spellings) {
      if (!option->starts_with(spelling)) continue;
      const std::string_view value = skip(std::string_view(*option).substr(spelling.size()), "= ");
      values.emplace_back(value.empty() && option + 1 != options.end() ? option[1] : value);
    }
  }
  return values;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    const bool is_special = letter == '"' || letter == '\\' || letter == '?' || letter < ' ';
    literal += is_special ? message("\\{:03o}", letter) : std::string(1, letter);
  }
  return literal + '"';
}

class IncludeScan {
 public:
  explicit IncludeScan(const Source& source) : folders_(source.include_folders) {
    folders_.push_back(source.path.parent_path());
    for (const std::string& folder : values_of(source.options, {"-I", "--include-path"})) folders_.emplace_back(folder);
    for (const std::string& name : values_of(source.options, {"-include", "--pre-include"})) follow(name, ".");
    scan(source.text, source.path.parent_path());
    while (!unread_.empty()) {
      const fs::path path = std::move(unread_.back());
      unread_.pop_back();
      const std::string text = read_file(path);
      found_ += message("{} {}\n{}", path.native(), text.size(), text);
      scan(text, path.parent_path());
    }
  }

  std::optional<std::string> result() const { return is_complete_ ? std::optional(found_) : std::nullopt; }

 private:
  void scan(std::string_view text, const fs::path& folder) {
    constexpr std::string_view word = "include";
    for (std::size_t at = text.find(word); at != nowhere; at = text.find(word, at + 1)) {
      std::string_view before = without_trailing_blanks(text.substr(0, at));
      const bool is_directive = before.ends_with('#');
      if (!is_directive && !before.ends_with("__has_")) continue;

      std::string_view after = text.substr(at + word.size());
      if (after.starts_with("_next")) after.remove_prefix(std::string_view("_next").size());
      after = skip(after, " \t(");
      if (after.starts_with('"') || after.starts_with('<')) {
        follow(after.substr(1, after.find_first_of("\">\n", 1) - 1), folder);
      } else if (is_directive) {
        before = without_trailing_blanks(before.substr(0, before.size() - 1));
        const bool starts_line = before.empty() || before.ends_with('\n') || before.ends_with("*/");
        is_complete_ &= !starts_line;  // elsewhere it is in a comment or a string
      }
    }
  }

  void follow(std::string_view name, const fs::path& beside) {
    visit(beside / name);
    for (const fs::path& folder : folders_) visit(folder / name);
  }

  void visit(const fs::path& candidate) {
    std::error_code ignored;
    if (!fs::is_regular_file(candidate, ignored)) return;
    // A link to a file keeps its own folder, as it does for a compiler.
    fs::path path = fs::canonical(fs::absolute(candidate).parent_path(), ignored) / candidate.filename();
    if (seen_.insert(path).second) unread_.push_back(std::move(path));
  }

  std::vector<fs::path> folders_;
  std::set<fs::path> seen_;
  std::vector<fs::path> unread_;
  std::string found_;
  bool is_complete_ = true;
};

}  // namespace

std::string text_with_defines(const Source& source) {
  std::string text;
  for (std::string define : source.defines) {
    define[define.find('=')] = ' ';
    text += message("#define {}\n", define);
  }
  // The empty line ends one that the source leaves open.
  return message("{}#line 1 {}\n{}\n\n", text, string_literal(source.path.native()), source.text);
}

std::string read_file(const fs::path& path) {
  try {
    InputFile file(path);
    std::string bytes(file.remaining(), '\0');
    file.read(std::as_writable_bytes(std::span(bytes)));
    return bytes;
  } catch (const FileError& error) {
    fail<FileError>("cannot read {}: {}", path.native(), error.what());
  }
}

std::optional<std::string> included_text(const Source& source) {
  try {
    return IncludeScan(source).result();
  } catch (const FileError&) {
    return std::nullopt;  // the compiler says so, if it needs the file
  }
}

}  // namespace curium::detail
