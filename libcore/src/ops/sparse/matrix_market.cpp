#include <algorithm>
#include <charconv>
#include <complex>
#include <vector>

#include "curium/creation.hpp"
#include "ops/io/parsing.hpp"
#include "ops/io/text_lines.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/formats.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// The words of a line, in turn.
class Words {
 public:
  explicit Words(std::string_view line) : rest_(line) { skip_blanks(); }

  bool is_done() const { return rest_.empty(); }
  bool is_comment() const { return rest_.starts_with('%'); }

  /// Empty at the end.
  std::string_view next() {
    const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_blank));
    rest_.remove_prefix(word.size());
    skip_blanks();
    return word;
  }

  std::string next_in_lower_case() {
    std::string word(next());
    for (char& letter : word) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return word;
  }

 private:
  /// Some editors end a file with a control character.
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\x1a'; }
  void skip_blanks() { rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()}; }

  std::string_view rest_;
};

template <class Number>
bool parse_whole(std::string_view word, Number& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), number);
  return status == std::errc() && end == word.data() + word.size();
}

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(InputFile& file) : file_bytes_(file.remaining()), lines_(file) {}

  sparse::Matrix read(Device device) {
    read_banner();
    const std::int64_t count = read_sizes();
    for (std::int64_t entry = 0; entry < count; ++entry) {
      if (!next_line()) fail<FileError>("it is truncated: it declares {} entries, but has {}", count, entry);
      read_entry();
    }
    if (next_line()) reject(message("there are more entries than the {} that it declares", count));

    const Dims length{std::ssize(rows_)};
    const Array values =
        from_bytes(std::as_bytes(std::span(parts_)), length, is_complex_ ? DType::DComplex : DType::DFloat, device);
    return sparse::from_triplets(array(rows_, length, device), array(columns_, length, device), values, shape_);
  }

 private:
  enum class Symmetry : std::uint8_t { General, Symmetric, Skew, Hermitian };

  [[noreturn]] void reject(std::string_view cause) const { fail<FileError>("line {}: {}", lines_.number(), cause); }

  /// The place of the next word among the choices.
  std::size_t choose(std::initializer_list<std::string_view> choices) {
    const std::string word = words_.next_in_lower_case();
    const auto* const found = std::ranges::find(choices, word);
    if (found != choices.end()) return found - choices.begin();
    std::string listed;
    for (const std::string_view choice : choices) listed += message("{}{}", listed.empty() ? "" : " or ", choice);
    reject(message(R"(expected {}, not "{}")", listed, excerpt(word)));
  }

  void read_banner() {
    std::optional<std::string_view> line = lines_.next();
    while (line && Words(*line).is_done()) line = lines_.next();
    if (!line) throw FileError("it is empty");
    words_ = Words(*line);
    if (const std::string first = words_.next_in_lower_case(); first != "%%matrixmarket" && first != "%matrixmarket")
      fail<FileError>(R"(it is neither a .npz file nor Matrix Market, which starts with "%%MatrixMarket": "{}")",
                      excerpt(*line));
    choose({"matrix"});
    is_dense_ = choose({"coordinate", "array"}) == 1;
    const std::size_t field = choose({"pattern", "complex", "real", "double", "integer", "unsigned-integer"});
    is_pattern_ = field == 0;
    is_complex_ = field == 1;
    symmetry_ = static_cast<Symmetry>(choose({"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (is_dense_ && is_pattern_) reject("an array cannot be a pattern");
  }

  bool next_line() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      words_ = Words(*line);
      if (!words_.is_done() && !words_.is_comment()) return true;
    }
    return false;
  }

  /// Gives the number of entries.
  std::int64_t read_sizes() {
    if (!next_line()) throw FileError("it is truncated, before its sizes");
    shape_ = {integer("a number of rows", 0, INT64_MAX), integer("a number of columns", 0, INT64_MAX)};
    check_shape(message("line {}", lines_.number()), shape_);
    if (symmetry_ != Symmetry::General && shape_.rows != shape_.columns) reject("a symmetric matrix must be square");
    std::int64_t count = is_dense_ ? shape_.rows * shape_.columns : integer("a number of entries", 0, INT64_MAX);
    if (is_dense_ && symmetry_ != Symmetry::General)
      count = ((count - shape_.rows) / 2) + (symmetry_ == Symmetry::Skew ? 0 : shape_.rows);
    finish_line();
    if (count > file_bytes_ / 2)
      fail<FileError>("it is truncated: {} bytes cannot hold the {} entries that it declares", file_bytes_, count);
    row_ = top_of(0);
    return count;
  }

  /// The first row that an array has in a column.
  std::int64_t top_of(std::int64_t column) const {
    return symmetry_ == Symmetry::General ? 0 : column + (symmetry_ == Symmetry::Skew ? 1 : 0);
  }

  void read_entry() {
    if (!is_dense_) {
      row_ = integer("a row", 1, shape_.rows) - 1;
      column_ = integer("a column", 1, shape_.columns) - 1;
    }
    std::complex<double> value = is_pattern_ ? 1 : real();
    if (is_complex_) value.imag(real());
    finish_line();
    if (!is_dense_ || value != 0.0) {
      add(row_, column_, value);
      if (symmetry_ != Symmetry::General && row_ != column_)
        add(column_, row_,
            symmetry_ == Symmetry::Skew        ? -value
            : symmetry_ == Symmetry::Hermitian ? std::conj(value)
                                               : value);
    }
    if (is_dense_ && ++row_ == shape_.rows) row_ = top_of(++column_);
  }

  void add(std::int64_t row, std::int64_t column, std::complex<double> value) {
    rows_.push_back(row);
    columns_.push_back(column);
    parts_.push_back(value.real());
    if (is_complex_) parts_.push_back(value.imag());
  }

  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most) {
    const std::string_view word = words_.next();
    std::int64_t number = 0;
    if (parse_whole(word, number) && number >= least && number <= most) return number;
    const std::string range = most < INT64_MAX ? message(" from {} to {}", least, most) : "";
    reject(message(R"(expected {}{}, not "{}")", what, range, excerpt(word)));
  }

  double real() {
    const std::string_view word = words_.next();
    double number = 0;
    if (parse_whole(word, number)) return number;
    std::string as_in_c(word);  // Fortran writes 1.5D+03
    std::ranges::replace_if(as_in_c, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
    if (parse_whole(as_in_c, number)) return number;
    reject(message(R"(expected a number that a double holds, not "{}")", excerpt(word)));
  }

  void finish_line() {
    if (!words_.is_done() && !words_.is_comment())
      reject(message(R"(expected the end of the line, not "{}")", excerpt(words_.next())));
  }

  std::int64_t file_bytes_;
  TextLines lines_;
  Words words_{""};

  bool is_dense_ = false;
  bool is_pattern_ = false;
  bool is_complex_ = false;
  Symmetry symmetry_ = Symmetry::General;
  sparse::Shape shape_{};

  std::int64_t row_ = 0;
  std::int64_t column_ = 0;
  std::vector<std::int64_t> rows_;
  std::vector<std::int64_t> columns_;
  std::vector<double> parts_;
};

/// In the fewest digits that read back as the same number, and then a space.
template <class Number>
void append_number(std::string& text, Number number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr) += ' ';
}

}  // namespace

sparse::Matrix read_matrix_market(InputFile& file, Device device) { return MatrixMarketReader(file).read(device); }

/// Single precision is written as the double that equals it, which is what a reader makes of it.
void write_matrix_market(ReplacementFile& file, const sparse::Matrix& a) {
  constexpr std::int64_t entries_per_piece = 1 << 16;
  const bool has_parts = is_complex(a.dtype());
  const auto write = [&](const std::string& text) { file.write(std::as_bytes(std::span(text))); };
  write(message("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n", has_parts ? "complex" : "real", a.rows(),
                a.columns(), a.nnz()));
  const Array all_rows = a.row_indices().evaluate();
  const Array all_values = a.data().copy();  // so that no write comes between two pieces
  for (std::int64_t first = 0; first < a.nnz(); first += entries_per_piece) {
    const auto piece_of = [&](const Array& all) {
      return take_columns(all, first, std::min(first + entries_per_piece, a.nnz()));
    };
    const std::vector rows = piece_of(all_rows).to_vector<std::int64_t>();
    const std::vector columns = piece_of(a.indices()).to_vector<std::int64_t>();
    const std::vector values = piece_of(all_values).to_vector<std::complex<double>>();
    std::string text;
    for (std::size_t entry = 0; entry < rows.size(); ++entry) {
      append_number(text, rows[entry] + 1);
      append_number(text, columns[entry] + 1);
      append_number(text, values[entry].real());
      if (has_parts) append_number(text, values[entry].imag());
      text.back() = '\n';
    }
    write(text);
  }
}

}  // namespace curium::detail
