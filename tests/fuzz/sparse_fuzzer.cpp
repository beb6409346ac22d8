// Loads its input as a Matrix Market file. That must give a FileError in plain text, or a matrix with a sound pattern.

#include <algorithm>
#include <array>
#include <string>

#include "curium/sparse.hpp"
#include "fuzzed_file.hpp"

namespace {

using namespace curium;
using namespace curium::fuzzing;

void try_as_matrix(const std::string& bytes) {
  try {
    const sparse::Matrix matrix = sparse::load(file_of(bytes), Device::cpu());
    const std::vector starts = matrix.indptr().to_vector<std::int64_t>();
    require(std::ranges::is_sorted(starts) && starts.back() == matrix.nnz());
    require(std::ranges::all_of(matrix.indices().to_vector<std::int64_t>(),
                                [&](std::int64_t column) { return column >= 0 && column < matrix.columns(); }));
  } catch (const FileError& error) {
    require(is_plain(error, '~'));
  } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): a few bytes can declare many empty rows
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  setenv("CURIUM_MEMORY_LIMIT", "64M", 0);
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  try_as_matrix(bytes);
  // Again behind each kind of banner, and with only the letters of numbers, which chance would seldom give.
  std::string numbers = bytes;
  for (char& letter : numbers) letter = "0112233  \n\n-.e1 "[static_cast<unsigned char>(letter) % 16];
  for (const char* kind : std::array{"coordinate pattern symmetric", "coordinate complex hermitian",
                                     "array real general", "array integer skew-symmetric"})
    try_as_matrix(std::string("%%MatrixMarket matrix ") + kind + "\n" + numbers);
  return 0;
}
