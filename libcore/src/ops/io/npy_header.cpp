#include "ops/io/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string_view>

#include "curium/error.hpp"
#include "ops/io/parsing.hpp"
#include "support/integers.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t element_alignment = 64;

/// NumPy's name for a type, less the byte order, such as "f8". It is wrong for BFloat, which has none.
std::string type_code(DType dtype) {
  char kind = 'b';
  if (is_integer(dtype)) kind = is_unsigned(dtype) ? 'u' : 'i';
  if (is_float(dtype)) kind = 'f';
  if (is_complex(dtype)) kind = 'c';
  return kind + std::to_string(size_of(dtype));
}

std::string_view describe_kind(std::string_view code) {
  if (code.starts_with('U') || code.starts_with('S')) return " (text)";
  if (code.starts_with('M') || code.starts_with('m')) return " (times)";
  if (code.starts_with('O')) return " (Python objects)";
  return code.starts_with('V') ? " (raw bytes)" : "";
}

/// Reads the few Python literals that the dictionary of an array of numbers can have.
class DictionaryParser {
 public:
  explicit DictionaryParser(std::string_view text) : rest_(text) {}

  ArrayHeader parse() {
    std::set<std::string_view> missing{"descr", "fortran_order", "shape"};
    parse_list("{", "}", [&] {
      const std::string_view key = parse_string();
      if (missing.erase(key) == 0) fail<FileError>("its header has an unknown or repeated key, '{}'", excerpt(key));
      expect(":");
      if (key == "descr") parse_type();
      if (key == "fortran_order") header_.is_column_major = parse_truth();
      if (key == "shape") parse_list("(", ")", [&] { header_.shape.push_back(parse_length()); });
    });
    skip_space();
    if (!rest_.empty()) reject("nothing more");
    if (!missing.empty()) fail<FileError>("its header has no '{}'", *missing.begin());
    return header_;
  }

 private:
  [[noreturn]] void reject(std::string_view expected) const {
    fail<FileError>("its header is damaged: expected {} at {}", expected,
                    rest_.empty() ? "its end" : '"' + excerpt(rest_) + '"');
  }

  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) reject(message("'{}'", token));
  }

  template <class ParseItem>
  void parse_list(std::string_view open, std::string_view close, ParseItem parse_item) {
    expect(open);
    while (!accept(close)) {
      parse_item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string_view parse_string() {
    skip_space();
    const bool opens = rest_.starts_with('\'') || rest_.starts_with('"');
    const std::size_t end = opens ? rest_.find(rest_.front(), 1) : std::string_view::npos;
    if (end == std::string_view::npos) reject("a string");
    const std::string_view content = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return content;
  }

  bool parse_truth() {
    if (accept("True")) return true;
    if (!accept("False")) reject("True or False");
    return false;
  }

  std::int64_t parse_length() {
    skip_space();
    std::int64_t length = 0;
    const auto [end, status] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), length);
    if (status != std::errc()) reject("a length that fits in 64 bits");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // as Python 2 wrote it
    return length;
  }

  void parse_type() {
    if (accept("[")) {
      fail<FileError>("Curium has no record types, such as [{}; save each field as an array of its own",
                      excerpt(rest_.substr(0, rest_.rfind(']') + 1)));
    }
    const std::string_view name = parse_string();
    const std::string_view code = name.substr(name.find_first_of("<>|=") == 0 ? 1 : 0);
    header_.is_big_endian = name.starts_with('>');
    for (int number = 0; number < dtype_count; ++number) {
      header_.dtype = static_cast<DType>(number);
      if (header_.dtype != DType::BFloat && type_code(header_.dtype) == code) return;
    }
    fail<FileError>("Curium has no type for NumPy's '{}'{}", excerpt(name), describe_kind(code));
  }

  std::string_view rest_;
  ArrayHeader header_;
};

void check_signature(Input& file) {
  if (file.remaining() == 0) throw FileError("it is empty");
  const std::string start = read_header_text(file, std::min(file.remaining(), std::ssize(npy_signature)));
  if (!npy_signature.starts_with(start)) throw FileError(R"(it is not a .npy file, which starts with "\x93NUMPY")");
}

void check_data_size(const ArrayHeader& header, std::int64_t found) {
  const std::int64_t needed = checked_bytes(header);
  if (found == needed) return;
  fail<FileError>("it is {}: {} of shape {} takes {} bytes, but {} follow the header",
                  found < needed ? "truncated" : "too long", header.dtype, header.shape, needed, found);
}

std::string read_dictionary(Input& file) {
  check_signature(file);
  const std::uint64_t major = read_little_endian(file, 1);
  const std::uint64_t minor = read_little_endian(file, 1);
  if (major < 1 || major > 3 || minor != 0) fail<FileError>("its format is {}.{}, not 1.0, 2.0 or 3.0", major, minor);
  const std::uint64_t length = read_little_endian(file, major == 1 ? 2 : 4);
  if (length > max_npy_header_bytes) {
    fail<FileError>("its header claims {} bytes; the limit is {}", length, max_npy_header_bytes);
  }
  return read_header_text(file, length);
}

/// Gives a dictionary its preamble and its padding.
std::string framed(std::string dictionary) {
  constexpr std::int64_t preamble_bytes = std::ssize(npy_signature) + 4;
  const std::int64_t length = round_up(preamble_bytes + std::ssize(dictionary) + 1, element_alignment) - preamble_bytes;
  dictionary.resize(length - 1, ' ');
  const std::string version{1, 0};
  return std::string(npy_signature) + version + little_endian(length, 2) + dictionary + '\n';
}

}  // namespace

ArrayHeader read_npy_header(Input& file) {
  const std::string dictionary = read_dictionary(file);
  ArrayHeader header = DictionaryParser(dictionary).parse();
  check_data_size(header, file.remaining());
  return header;
}

std::string format_npy_header(DType dtype, const Dims& shape) {
  if (dtype == DType::BFloat) throw TypeError("NumPy has no BFloat; cast to SFloat, which holds every value");
  std::string lengths;
  for (const std::int64_t length : shape) lengths += (lengths.empty() ? "" : ", ") + std::to_string(length);
  return framed(message("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                        size_of(dtype) == 1 ? '|' : '<', type_code(dtype), lengths, shape.size() == 1 ? "," : ""));
}

std::string read_npy_text(Input& file) {
  constexpr std::int64_t most_bytes = 256;
  const std::string dictionary = read_dictionary(file);
  const bool is_text = dictionary.find("'|S") != std::string::npos || dictionary.find('U') != std::string::npos;
  if (!is_text || file.remaining() > most_bytes) throw FileError("it is not a short text");
  std::string text = read_header_text(file, file.remaining());
  std::erase(text, '\0');
  return text;
}

std::string format_npy_text(std::string_view text) {
  return framed(message("{{'descr': '|S{}', 'fortran_order': False, 'shape': (), }}", text.size())) + std::string(text);
}

}  // namespace curium::detail
